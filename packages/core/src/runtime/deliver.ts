import { randomUUID } from "node:crypto";
import { DoggedError } from "@dogged/errors";
import { makeDirectory, systemClock, workTime } from "@dogged/system";
import { type Command, commandSchema } from "../contracts/events.js";
import { readRun } from "../run/checkpoint.js";
import { assumeDeadHint, isOutOfSight } from "../run/out-of-sight.js";
import { leasesOf, runKey } from "../run/run-lease.js";
import { STOP_REQUESTS } from "../run/state.js";
import { assertNotImported } from "../store/imported.js";
import { type Answer, post, takeAnswer } from "../store/inbox.js";
import { runPaths } from "../store/paths.js";
import { OwnedRun } from "./owned-run.js";
import type { Services } from "./runner.js";

export interface DeliveryOptions {
  /** The same id again gets the first answer, and changes nothing. */
  readonly requestId?: string | undefined;
  /** Aborting ends the wait. The command stays in the inbox, and will still be applied. */
  readonly signal?: AbortSignal | undefined;
}

/** A runner that has just woken from the machine's sleep looks silent, and needs a moment to answer. */
const PATIENCE_MS = 5000;

/**
 * Hands a command to the run's owner, or becomes the owner and applies it. A pause or a cancel is waited for until it
 * has been carried out. Throws the refusal if there is one; `wake` says that the run has no runner and should now be resumed.
 */
export async function deliver(
  services: Services,
  id: string,
  command: Command,
  { requestId = randomUUID(), signal }: DeliveryOptions = {},
): Promise<{ wake: boolean }> {
  const { host } = services;
  const { inbox } = runPaths(host.project, id);
  if (!commandSchema.safeParse(command).success || typeof requestId !== "string") {
    const hint = 'Give one such as { type: "pause" }, and a string as its request id.';
    throw new DoggedError("invalid-command", "That is not a command.", { hint });
  }
  let fold = await readRun(host, id);
  assertNotImported(fold.state);
  await makeDirectory(inbox);
  const postedAt = workTime(host.clock);
  let hasWarned = false;
  const name = await post(inbox, requestId, command, host.clock.now());
  let answer: Answer | undefined;
  for (let delay = 5; ; delay = Math.min(delay * 2, 100)) {
    answer ??= await takeAnswer(inbox, name);
    if (answer?.error) throw new DoggedError(answer.error.code, answer.error.message, { hint: answer.error.hint });
    if (answer && !STOP_REQUESTS.has(command.type)) return { wake: answer.wake ?? false };
    const replace = workTime(host.clock) - postedAt > PATIENCE_MS ? "expired" : "dead";
    const attempt = await leasesOf(host).tryAcquire(runKey(id), { meta: { role: "brief" }, replace });
    const lease = attempt.acquired ? attempt.lease : undefined;
    if (!attempt.acquired && !answer && replace === "expired" && !hasWarned && isOutOfSight(attempt.holder.owner)) {
      hasWarned = true;
      host.warn(
        `The runner of ${id} is out of sight and does not answer, so this may take a minute. ${assumeDeadHint(id)}`,
      );
    }
    if (answer) {
      fold = await readRun(host, id, fold);
      // Carried out: either its owner has let go, or someone else has already resumed it.
      if (!fold.state.stopping && (lease || !fold.state.outcome)) {
        await lease?.release();
        return { wake: false };
      }
    }
    if (lease) {
      const owned = await OwnedRun.over(services, id, lease);
      await owned.during(() => owned.attend());
    } else await systemClock.sleep(delay, { signal });
  }
}
