import { createHash } from "node:crypto";
import type { RunView } from "@dogged/core";
import { DoggedError, hasCode, ignoring } from "@dogged/errors";
import { systemClock } from "@dogged/system";
import { z } from "zod";
import { reportRun } from "./notices.js";
import type { ChatContext, ChatResult } from "./tool.js";
import { runData, runLine } from "./wording.js";

export const requestKeySchema = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .describe("Any unique text. Repeating a call with the same key does nothing twice");

/** What to add to the input of the operation that makes the run. */
export interface Launch {
  readonly id: string | undefined;
  readonly labels: Record<string, string>;
  readonly detach: true;
}

const RIVAL_WAIT_MS = 60_000;
const POLL_MS = 100;

function digest(value: unknown): string {
  const sorted = (_name: string, item: unknown): unknown =>
    typeof item === "object" && item !== null && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex").slice(0, 10);
}

/** A request key made unique to its chat. */
export function scopedKey(key: string, { requestScope, chat }: ChatContext): string {
  return digest([requestScope ?? chat ?? "", key]);
}

function started(run: RunView): ChatResult {
  const text = `Started ${runLine(run)}\nIt goes on in the background. dogged_wait gives its result.`;
  return { text, data: runData(run) };
}

/** Starts a run in the background. A key fixes the run's id, and the runtime makes only one run of an id. */
export async function startOnce(
  stem: string,
  { requestKey, ...request }: { readonly requestKey?: string | undefined },
  named: string | undefined,
  context: ChatContext,
  start: (launch: Launch) => Promise<RunView>,
): Promise<ChatResult> {
  const labels = { ...context.labels, ...(context.chat && { chat: context.chat }) };
  if (requestKey === undefined) return started(await start({ id: named, labels, detach: true }));
  const id = named ?? `${stem}-${scopedKey(requestKey, context)}`;
  const launch: Launch = { id, labels: { ...labels, request: digest(request) }, detach: true };
  const giveUpAt = systemClock.now() + RIVAL_WAIT_MS;
  const existing = (): Promise<RunView | undefined> => context.dogged.runtime.status(id).catch(ignoring("unknown-run"));
  let earlier = await existing();
  while (!earlier) {
    try {
      return started(await start(launch));
    } catch (error) {
      // The same request may be served elsewhere. If that comes to nothing, this one tries again.
      const hasRival = hasCode(error, "run-exists") && systemClock.now() < giveUpAt;
      if (hasRival) await systemClock.sleep(POLL_MS);
      earlier = await existing();
      if (!earlier && !hasRival) throw error;
    }
  }
  if (earlier.labels.request !== launch.labels.request) {
    throw new DoggedError("request-key-reused", `That request key started run ${id}, with other arguments.`, {
      hint: "Give a new key for a new run, or look at that run with dogged_status.",
    });
  }
  const { text, data } = await reportRun(id, context);
  return { text: `This request was made before; nothing new was started.\n${text}`, data: { ...data, repeated: true } };
}
