import type { AgentEvent, AgentExit, AgentReader, AgentRequest } from "@dogged/core";
import { z } from "zod";
import { Answer } from "../output/answer.js";
import { answered, cutShort, type Ending, exitedByItself, failed } from "../output/ending.js";
import { amount, COMPACTED, lenient, notice, optionalText, toolStarted, UNSEEN_SPENDING } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";
import { retryAtIn } from "../output/retry-at.js";
import { ToolCalls } from "../output/tool-calls.js";
import { type Refusal, refusalIn } from "./opencode-log.js";

const CHANGING = ["bash", "edit", "write", "patch", "apply_patch", "multiedit"];
const REFUSED = /^The user (?:rejected permission|has specified a rule)/;
/** Longer than any pause between retries that OpenCode chooses itself. */
const RETRIES_MS = 60_000;

/** An error as OpenCode reports it, in its output and through its server. */
export const opencodeErrorSchema = z.object({
  name: z.string().catch("Error"),
  data: z
    .object({
      message: optionalText,
      /** Names the line of its log that has the cause. */
      ref: optionalText,
      statusCode: lenient(z.number()),
      responseBody: optionalText,
      responseHeaders: lenient(z.object({ "retry-after": optionalText })),
    })
    .catch({}),
});
type OpencodeError = z.infer<typeof opencodeErrorSchema>;

/** Makes a `Usage` of the tokens of one of OpenCode's replies. */
export const opencodeTokensSchema = z
  .object({ input: amount, output: amount, reasoning: amount, cache: z.object({ read: amount, write: amount }) })
  .transform(({ input, output, reasoning, cache }) => ({
    input,
    output: output + reasoning,
    cacheRead: cache.read,
    cacheWrite: cache.write,
  }));

const base = z.object({ sessionID: optionalText, timestamp: z.number().catch(0) });
const events = z.discriminatedUnion("type", [
  base.extend({ type: z.literal("step_start") }),
  base.extend({ type: z.literal("text"), part: z.object({ text: z.string(), synthetic: z.boolean().catch(false) }) }),
  base.extend({
    type: z.literal("tool_use"),
    part: z.object({
      tool: z.string(),
      callID: z.string(),
      state: z.object({ status: z.string(), input: z.unknown().optional(), error: optionalText }),
    }),
  }),
  base.extend({
    type: z.literal("step_finish"),
    part: z.object({ reason: z.string(), cost: amount, tokens: opencodeTokensSchema }),
  }),
  base.extend({ type: z.literal("error"), error: opencodeErrorSchema }),
]);

function endingOfError({ name, data }: OpencodeError, { stderr, endedAt: now }: AgentExit): Ending {
  if (name === "MessageAbortedError") return { outcome: "cancelled", text: "", stopReason: name };
  if (data.ref) {
    const logged = stderr.split("\n").find((line) => line.includes(`ref=${data.ref} `));
    const cause = / error="((?:[^"\\]|\\.){1,2000})/.exec(logged ?? "")?.[1];
    return { ...failed(cause ?? "OpenCode failed with an error of its own. See its log.", now), stopReason: name };
  }
  const ending = failed(`${name}: ${data.message ?? ""} ${data.responseBody ?? ""}`, now, data.statusCode);
  const wait = "retryAt" in ending ? data.responseHeaders?.["retry-after"] : undefined;
  return { ...ending, stopReason: name, ...(wait ? { retryAt: retryAtIn(`retry-after: ${wait}`, now) } : {}) };
}

export function opencodeReader(request: AgentRequest): AgentReader {
  const calls = new ToolCalls();
  let id: string | undefined;
  let answer = new Answer();
  /** Why the latest step finished; `undefined` while one is under way. */
  let reason: string | undefined;
  let refusedInStep = false;
  let error: OpencodeError | undefined;
  let refusal: Refusal | undefined;
  /** When the provider last answered. */
  let answeredAt = 0;

  function readError(line: string): AgentEvent[] {
    const logged = refusalIn(line);
    if (!logged || (logged.at ?? Infinity) < answeredAt) return [];
    refusal = logged;
    return [notice(`Retrying: ${logged.message}`)];
  }

  function read(event: z.infer<typeof events>): AgentEvent[] {
    id ??= event.sessionID;
    if (event.type === "step_start" || event.type === "step_finish") {
      answeredAt = event.timestamp;
      if ((refusal?.at ?? 0) <= answeredAt) refusal = undefined;
    }
    switch (event.type) {
      case "step_start":
        // OpenCode has recovered from any error before this.
        [answer, reason, refusedInStep, error] = [new Answer(), undefined, false, undefined];
        return [];
      case "text":
        if (event.part.synthetic) {
          // The step before this wrote a summary, which is no answer.
          reason = undefined;
          return [notice(COMPACTED)];
        }
        answer.add(event.part.text);
        return [{ type: "text", text: `${event.part.text}\n` }];
      case "tool_use": {
        const { tool, callID, state } = event.part;
        const refused = REFUSED.test(state.error ?? "");
        refusedInStep ||= refused;
        const advice = `${tool}. Allow it under "permission" in OpenCode's config.`;
        calls.note(CHANGING.includes(tool), refused ? advice : undefined);
        return [
          toolStarted(callID, tool, state.input),
          { type: "tool-finished", id: callID, ok: state.status === "completed" },
          // A subagent has a session of its own, of which nothing is printed.
          ...(tool === "task" && !refused ? [UNSEEN_SPENDING] : []),
        ];
      }
      case "step_finish":
        reason = event.part.reason;
        return [{ type: "usage", usage: { ...event.part.tokens, cost: event.part.cost } }, { type: "model-turn" }];
      case "error":
        error ??= event.error;
        return [notice(event.error.data.message ?? event.error.name)];
    }
  }

  const reader = jsonReader(request, {
    events,
    read,
    ending(exit: AgentExit): Ending | undefined {
      if (error) return endingOfError(error, exit);
      if (refusal && !exitedByItself(exit)) return failed(refusal.message, exit.endedAt, refusal.status);
      // There is no closing event, and a summary looks like an answer until the next step starts.
      if (!exitedByItself(exit)) return undefined;
      if (reason === "length") return cutShort(answer.text, reason);
      if (reason === "stop") return calls.judge(answered(answer.text, reason), request);
      // Without `continue_loop_on_deny`, a request for permission ends the run.
      if (reason === "tool-calls") return refusedInStep ? calls.judge(answered("", reason), request) : undefined;
      if (reason === undefined) return undefined;
      return {
        outcome: "crashed",
        text: "",
        stopReason: reason,
        error: `The model stopped with the reason ${reason}.`,
      };
    },
    isClosed: () => refusal !== undefined,
    conversation: () => ({ id }),
    lost: /Session not found/i,
  });
  return { ...reader, readError, lingerMs: () => (refusal?.lasts ? undefined : RETRIES_MS) };
}
