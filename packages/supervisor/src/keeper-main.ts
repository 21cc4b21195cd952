// The keeper: the parent of every process that one supervisor starts. Its arguments are the pid of that caller,
// and any directory in which to show its presence.
// It exits when its input has ended and its last process has a result.

import { createInterface } from "node:readline";
import { messageOf } from "@dogged/errors";
import { ifPresent, ignoring, showPresence, tryParseJson } from "@dogged/system";
import { FollowUp } from "./follow-up.js";
import { keep } from "./keep.js";
import { send } from "./process-tree.js";
import type { FollowUpNews, KeeperMessage, StartRequest } from "./protocol.js";
import { checkAllTrees } from "./tree-monitor.js";

// Each process that is gone costs an exception, and only messages leave the keeper.
Error.stackTraceLimit = 0;

const caller = Number(process.argv[2]);
const expectHangUp = ignoring("EPIPE", "ECONNRESET", "ENOTCONN");
const followUps = new Map<number, FollowUp>();
const presence = process.argv[3];
// On a full disk it is only out of sight of other containers, and the first ledger reports the disk.
const [own, family] = presence
  ? (["self", "family"] as const).map((scope) => ifPresent(() => showPresence(presence, scope), "ENOSPC", "EDQUOT"))
  : [];
/** Whether every ledger that names this keeper has its result, so that nobody will ask about it. */
let isSettled = true;

function tell(message: KeeperMessage): void {
  if (process.stdout.writable) process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function serve(request: StartRequest): Promise<void> {
  const { id, launch } = request;
  const followUp = launch.followUp && new FollowUp();
  if (followUp) followUps.set(id, followUp);
  try {
    const type = await keep(request, family?.fd);
    tell({ id, type });
    if (type === "finished") await followUp?.complete(request);
  } catch (error) {
    isSettled = false;
    tell({ id, type: "failed", message: messageOf(error), code: (error as NodeJS.ErrnoException | undefined)?.code });
  } finally {
    followUps.delete(id);
  }
}

function hangUp(): void {
  for (const followUp of followUps.values()) followUp.hear("hung-up");
}

function accept(line: string): void {
  const request = tryParseJson(line) as StartRequest | FollowUpNews | undefined;
  // The caller died in the middle of its last request.
  if (!request) return;
  if ("news" in request) followUps.get(request.id)?.hear(request.news);
  // Nobody waits for a dead caller's request. The ledger is what rules out a double start; this only saves work.
  else if (send(caller, 0) !== "gone") void serve(request);
}

process.once("beforeExit", () => {
  if (isSettled) for (const pipe of [own, family]) pipe?.end();
});
process.stdout.on("error", expectHangUp);
// Whoever asks for a stop sends this, which also wakes a keeper that was suspended.
process.on("SIGCONT", checkAllTrees);
createInterface({ input: process.stdin }).on("line", accept).on("close", hangUp).on("error", expectHangUp);
tell({ type: "ready" });
