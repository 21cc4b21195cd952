import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isActive, type PendingApproval, plainText, type RunView, runPaths } from "@dogged/core";
import { ignoring } from "@dogged/errors";
import { systemDisk, unlessMissing, writeDurably } from "@dogged/system";
import type { Dogged } from "../dogged.js";
import { chatOf, isFromChat } from "./chat-runs.js";
import type { ChatContext, ChatResult } from "./tool.js";
import { ASK_THE_USER, approvalLine, approvalsOf, concernsText, runData, runLine, runReport } from "./wording.js";

/** Something that a run's chat is told once. */
export interface ChatNotice {
  /** 32 hex digits, the same in every process: a host that has seen it drops the resend. */
  readonly key: string;
  readonly chat: string;
  readonly text: string;
  readonly run: RunView;
  /** What is asked, if the notice is a request for approval. */
  readonly approval?: PendingApproval | undefined;
}

export interface News {
  readonly run: RunView;
  /** What its chat has yet to be told. */
  readonly untold: readonly ChatNotice[];
}

/** `stops` is how often the run has stopped. A stop for approval is told as its requests, which may come earlier. */
function noticesOf(run: RunView, stops: number): ChatNotice[] {
  const chat = chatOf(run);
  if (chat === undefined) return [];
  const notice = (occasion: unknown[], text: string): ChatNotice => {
    const key = createHash("sha256").update(JSON.stringify([run.workspace, run.id, run.createdAt, ...occasion]));
    return { key: key.digest("hex").slice(0, 32), chat, run, text: `Dogged: ${plainText(text)}` };
  };
  const request = (approval: PendingApproval): string =>
    [runLine(run), concernsText(run), approvalLine(approval), ASK_THE_USER].filter(Boolean).join("\n");
  const requests = approvalsOf(run).map((approval) => ({
    ...notice([approval.node, approval.requestedAt], request(approval)),
    approval,
  }));
  const asks = run.status === "awaiting-approval";
  if (isActive(run.status) || run.status === "paused" || (asks && requests.length > 0)) return requests;
  return [notice([run.status, run.status === "interrupted" ? run.updatedAt : stops], runReport(run)), ...requests];
}

const toldDirectory = (dogged: Dogged, id: string): string =>
  join(runPaths(dogged.runtime.host.project, id).directory, "told");

export function wasTold(dogged: Dogged, { run, key }: ChatNotice): boolean {
  return existsSync(join(toldDirectory(dogged, run.id), key));
}

/** Does nothing for a run that has been cleared. */
export async function markTold(dogged: Dogged, { run, key }: ChatNotice): Promise<void> {
  const directory = toldDirectory(dogged, run.id);
  const mark = async (): Promise<void> => {
    await systemDisk.mkdir(directory).catch(ignoring("EEXIST"));
    await systemDisk.syncDirectory(join(directory, ".."));
    await writeDurably(join(directory, key), "");
  };
  await unlessMissing(mark());
}

export async function readNews(dogged: Dogged, id: string): Promise<News> {
  for (;;) {
    const run = await dogged.status({ id });
    const state = isActive(run.status) ? undefined : await dogged.runtime.state(id);
    // The count of stops must be of the same moment as the view.
    if (state && state.updatedAt !== Date.parse(run.updatedAt)) continue;
    return { run, untold: noticesOf(run, state?.stops ?? 0).filter((notice) => !wasTold(dogged, notice)) };
  }
}

/** A run as a tool's result. That tells its chat, unless the caller may have left. */
export async function reportRun(id: string, context: ChatContext): Promise<ChatResult> {
  const { run, untold } = await readNews(context.dogged, id);
  if (isFromChat(run, context.chat) && !context.signal?.aborted) {
    for (const notice of untold) await markTold(context.dogged, notice);
  }
  return { text: runReport(run), data: runData(run) };
}

/** One entry for each call, as several may attend to one run. */
const attended = new Set<{ readonly key: string }>();
const attendanceKey = (dogged: Dogged, chat: string | undefined, id: string): string =>
  JSON.stringify([dogged.runtime.host.project.directory, chat, id]);

/** Keeps this process's notifiers off a run while a call of its chat is about to report on it. */
export async function attending<Value>(id: string, context: ChatContext, work: () => Promise<Value>): Promise<Value> {
  const entry = { key: attendanceKey(context.dogged, context.chat, id) };
  attended.add(entry);
  return work().finally(() => attended.delete(entry));
}

export function isAttended(dogged: Dogged, { chat, run }: ChatNotice): boolean {
  return [...attended].some(({ key }) => key === attendanceKey(dogged, chat, run.id));
}
