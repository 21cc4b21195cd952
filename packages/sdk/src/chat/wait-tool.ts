import { durationSchema, isActive, parseDuration } from "@dogged/core";
import { z } from "zod";
import { chooseRun, isFromChat, ownRunSchema } from "./chat-runs.js";
import { attending, readNews, reportRun } from "./notices.js";
import { type ChatContext, defineChatTool } from "./tool.js";
import { runLine } from "./wording.js";

const LONGEST_WAIT_MS = 24 * 60 * 60_000;
const LOOK_MS = 500;
/** A client that hears nothing takes the call for dead. */
const HEARTBEAT_MS = 10_000;

/** Returns when the run stops or has news for its chat, when the time is up, or when the wait is released. */
async function watch(id: string, timeoutMs: number, context: ChatContext): Promise<"news" | "timeout" | "released"> {
  const { dogged, chat, signal, onProgress } = context;
  const { clock } = dogged.runtime.host;
  const deadline = clock.now() + timeoutMs;
  for (let said = { line: "", at: 0 }; !signal?.aborted; ) {
    const { run, untold } = await readNews(dogged, id);
    if (!isActive(run.status) || (untold.length > 0 && isFromChat(run, chat))) return "news";
    const now = { line: runLine(run), at: clock.now() };
    if (now.at >= deadline) return "timeout";
    if (now.line !== said.line || now.at - said.at >= HEARTBEAT_MS) {
      said = now;
      onProgress?.(now.line);
    }
    await dogged.wait({ id, timeout: `${Math.min(LOOK_MS, deadline - now.at) / 1000}s` }, { signal });
  }
  return "released";
}

export const waitTool = defineChatTool({
  name: "dogged_wait",
  description:
    "Wait until a run ends or needs a person, and get its result. Waiting costs no tokens. If the wait ends first, " +
    "the run goes on.",
  input: z.strictObject({
    id: ownRunSchema["unfinished-or-newest"],
    timeout: durationSchema
      .refine((text) => (parseDuration(text ?? "") ?? 0) <= LONGEST_WAIT_MS, "expected at most 24h")
      .describe('Such as "90s" or "1h". Default: a few minutes at most'),
  }),
  readOnly: true,
  async run({ id: named, timeout }, context) {
    const id = await chooseRun(named, context, "unfinished-or-newest");
    const timeoutMs = parseDuration(timeout ?? "") ?? context.waitMs ?? 5 * 60_000;
    return attending(id, context, async () => {
      const ending = await watch(id, timeoutMs, context);
      const { text, data } = await reportRun(id, context);
      if (ending === "news" || (data.status !== "running" && data.status !== "waiting")) return { text, data };
      return ending === "released"
        ? { text: `${text}\nDetached: the wait was released, and the run goes on.`, data: { ...data, detached: true } }
        : { text: `${text}\nThe wait timed out, and the run goes on.`, data: { ...data, timedOut: true } };
    });
  },
});
