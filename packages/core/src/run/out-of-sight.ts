// Processes of a run that were on another machine or in another container, and left no proof of their death.
import { DoggedError, PROGRAM } from "@dogged/errors";
import { hostNameOf, livenessOf, type ProcessIdentity } from "@dogged/system";
import { topRunId } from "../contracts/run-id.js";

export const isOutOfSight = (process: ProcessIdentity): boolean => livenessOf(process) === "unknown";

export const assumeDeadHint = (id: string): string =>
  `If that machine or container is gone for good, say so: ${PROGRAM} assume-dead ${topRunId(id)}`;

export function outOfSightError(code: string, id: string, process: ProcessIdentity, more: string = ""): DoggedError {
  const who = `process ${process.pid} on ${JSON.stringify(hostNameOf(process))}`;
  const message = `Run ${id} was last in the hands of ${who}, whose work cannot be seen from here and may still go on.`;
  return new DoggedError(code, message + more, { hint: assumeDeadHint(id) });
}
