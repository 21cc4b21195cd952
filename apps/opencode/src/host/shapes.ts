// As much of OpenCode's data as the plugin reads.
import { opencodeErrorSchema, opencodeTokensSchema } from "@dogged/agents";
import { z } from "zod";

const fields = z.record(z.string(), z.unknown());

export type HostError = z.infer<typeof opencodeErrorSchema>;

export const partSchema = z.object({
  id: z.string(),
  type: z.string(),
  text: z.string().optional(),
  synthetic: z.boolean().optional(),
  metadata: fields.optional(),
  time: z.object({ end: z.number().optional() }).optional(),
  tool: z.string().optional(),
  state: z
    .object({ status: z.string(), input: fields.optional(), metadata: fields.optional(), error: z.string().optional() })
    .optional(),
});
export type Part = z.infer<typeof partSchema>;

export const messageSchema = z.object({
  info: z.object({
    id: z.string(),
    role: z.string(),
    /** Of a reply: the user message that it answers. */
    parentID: z.string().optional(),
    time: z.object({ created: z.number().optional(), completed: z.number().optional() }),
    finish: z.string().optional(),
    error: opencodeErrorSchema.optional(),
    /** `true` for a reply that compacts the conversation. */
    summary: z.unknown().optional(),
    cost: z.number().min(0).catch(0),
    tokens: opencodeTokensSchema.optional(),
  }),
  parts: z.array(partSchema),
});
export type Message = z.infer<typeof messageSchema>;

const ruleSchema = z.object({ permission: z.string(), pattern: z.string(), action: z.enum(["allow", "deny", "ask"]) });
export type Rule = z.infer<typeof ruleSchema>;

export const sessionSchema = z.object({
  id: z.string(),
  directory: z.string(),
  parentID: z.string().optional(),
  agent: z.string().optional(),
  model: z.object({ id: z.string(), providerID: z.string(), variant: z.string().optional() }).optional(),
  metadata: fields.optional(),
  permission: z.array(ruleSchema).optional(),
});
export type Session = z.infer<typeof sessionSchema>;

/** `next` is when a session that waits for its provider will try again. */
export const statusSchema = z.object({ type: z.string(), message: z.string().optional(), next: z.number().optional() });
export type Status = z.infer<typeof statusSchema>;

export const permissionSchema = z.object({
  id: z.string(),
  sessionID: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()),
});
export type PermissionRequest = z.infer<typeof permissionSchema>;

/** The arguments of the `question` tool. */
export const questionsSchema = z.object({
  questions: z.array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) })),
});
export const questionSchema = questionsSchema.extend({ id: z.string(), sessionID: z.string() });
export type Question = z.infer<typeof questionSchema>;

export function wordQuestions({ questions }: z.infer<typeof questionsSchema>): string {
  const worded = questions.map(({ question, options }) =>
    options.length > 0 ? `${question} (${options.map(({ label }) => label).join(" / ")})` : question,
  );
  return worded.join(" ");
}

/** What a session waits for. */
export function wordRequest(request: PermissionRequest | Question): string {
  if ("questions" in request) return `an answer: ${wordQuestions(request)}`;
  return `permission: ${request.permission} ${request.patterns.join(", ")}`;
}

/** Who answers a prompt. `model` is `provider/model`. */
export interface Voice {
  readonly agent: string | undefined;
  readonly model: string | undefined;
  readonly variant: string | undefined;
}

/** What a session was last prompted with. */
export function voiceOf({ agent, model }: Session): Voice {
  const variant = model?.variant === "default" ? undefined : model?.variant;
  return { agent, model: model && `${model.providerID}/${model.id}`, variant };
}
