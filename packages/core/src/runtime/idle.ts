import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Host } from "../contracts/host.js";
import { takeRunLease } from "../run/run-lease.js";
import { hasLiveCalls } from "./workspace-lease.js";

/**
 * Throws `run-busy` while a runner, or a step that has outlived one, is at work on the run. A resume that is under
 * way is waited for, and counts. The journal is not touched.
 */
export async function assertIdle(host: Host, id: string): Promise<void> {
  await (await takeRunLease(host, id, "brief")).release();
  if (!(await hasLiveCalls(host, id))) return;
  throw new DoggedError("run-busy", `Run ${id} lost its runner, and its agent or command is still at work.`, {
    hint: `Take it up with \`${PROGRAM} resume ${id}\`, or end it with \`${PROGRAM} pause ${id}\`.`,
  });
}
