import { agentShape, approvalEventSchema } from "@dogged/core";
import { z } from "zod";

const hashes = z.record(z.string(), z.string());

export const requestSchema = z.strictObject({
  file: z.string(),
  args: z.record(z.string(), z.string()).default({}),
  concurrency: z.number().int().positive().optional(),
  ...agentShape,
});
/** What the run kind "script" is started with. */
export type ScriptRequest = z.input<typeof requestSchema>;

export const inputSchema = requestSchema.extend({ concurrency: z.number() });
export type ScriptInput = z.infer<typeof inputSchema>;

export const eventSchema = z.discriminatedUnion("type", [
  /** The first version of the script, or an edit. `files` has the hash of each source file. */
  z.object({ type: z.literal("script.loaded"), files: hashes, changed: z.array(z.string()), copy: z.string() }),
  /** The run had failed, so the failures recorded up to here are to be tried again. */
  z.object({ type: z.literal("script.retried") }),
  z.object({ type: z.literal("script.drifted"), paths: z.array(z.string()) }),
  /** The script made a call for the first time. */
  z.object({
    type: z.literal("script.called"),
    call: z.string(),
    kind: z.string(),
    key: z.string(),
    /** The hash of each field in the key. */
    fields: hashes,
    branch: z.string(),
    /** The call whose outcome this branch got last. */
    after: z.string(),
    label: z.string(),
    /** The whole outcome of `now` and `random`. */
    value: z.number().optional(),
  }),
  /** Work on a call begins, or begins anew. */
  z.object({
    type: z.literal("script.began"),
    call: z.string(),
    /** For a call that is worth a line of progress. */
    label: z.string().optional(),
    writes: z.boolean(),
    inputs: hashes.optional(),
    definition: z.string().optional(),
  }),
  z.object({
    type: z.literal("script.missed"),
    call: z.string(),
    label: z.string(),
    reason: z.enum(["new", "changed", "failed", "input-changed", "after-write"]),
    message: z.string(),
    replaces: z.string().optional(),
    /** The first sign, since the script last started, that it leaves its recorded path. */
    diverges: z.boolean().optional(),
  }),
  /** A call changed these inputs of the script, which no snapshot covers. */
  z.object({ type: z.literal("script.wrote"), call: z.string(), inputs: hashes }),
  z.object({ type: z.literal("script.failed"), call: z.string(), label: z.string(), error: z.string() }),
  z.object({ type: z.literal("script.overcame"), calls: z.array(z.string()) }),
  z.object({ type: z.literal("script.phase"), name: z.string() }),
  z.object({ type: z.literal("script.log"), text: z.string() }),
  z.object({ type: z.literal("script.vars"), vars: z.record(z.string(), z.unknown()) }),
  z.object({ type: z.literal("script.result"), result: z.unknown().optional() }),
  /** `answer` is a message that was waiting for a question, and so answers this one. */
  z.object({ type: z.literal("mail.opened"), id: z.string(), body: z.string(), answer: z.string().optional() }),
  z.object({ type: z.literal("mail.closed"), id: z.string() }),
  /** Without `id`, it answers the oldest open question, or else the next one. */
  z.object({ type: z.literal("mail.received"), id: z.string().optional(), text: z.string() }),
  ...approvalEventSchema.options,
]);
export type ScriptEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends ScriptEvent["type"]> = Omit<Extract<ScriptEvent, { type: Type }>, "type">;
