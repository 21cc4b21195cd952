// The keeper: the parent of every process that one supervisor starts. Its argument is the pid of that caller.
// It exits when its input has ended and its last process has a result.
import { createInterface } from "node:readline";
import { hasCode, messageOf } from "@dogged/errors";
import { keep } from "./keep.js";
import { Patrol } from "./patrol.js";
import { send } from "./process-tree.js";
import type { KeeperMessage, StartRequest } from "./protocol.js";

// Each process that is gone costs an exception, and only messages leave the keeper.
Error.stackTraceLimit = 0;

const caller = Number(process.argv[2]);
const patrol = new Patrol();

function tell(message: KeeperMessage): void {
  if (process.stdout.writable) process.stdout.write(`${JSON.stringify(message)}\n`);
}

function expectHangUp(error: Error): void {
  if (!hasCode(error, "EPIPE", "ECONNRESET", "ENOTCONN")) throw error;
}

function accept(line: string): void {
  let request: StartRequest;
  try {
    request = JSON.parse(line);
  } catch (error) {
    // The caller died in the middle of its last request.
    if (error instanceof SyntaxError) return;
    throw error;
  }
  // Nobody waits for a dead caller's request. The claim is what rules out a double start; this only saves work.
  if (send(caller, 0) === "gone") return;
  const { id } = request;
  keep(request, patrol).then(
    (type) => tell({ id, type }),
    (error) => tell({ id, type: "failed", message: messageOf(error), code: Object(error).code }),
  );
}

process.stdout.on("error", expectHangUp);
// Whoever asks for a stop sends this, which also wakes a keeper that was suspended.
process.on("SIGCONT", () => patrol.visitAll());
createInterface({ input: process.stdin }).on("line", accept).on("error", expectHangUp);
tell({ type: "ready" });
