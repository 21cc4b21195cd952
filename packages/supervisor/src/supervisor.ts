import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { type Clock, consultPresence, systemClock } from "@dogged/system";
import { KeeperLink } from "./keeper-link.js";
import { runProcess } from "./run.js";
import type { Supervisor } from "./types.js";

export interface SupervisorOptions {
  /** Dates the results that the caller records, and times the grace of a dead keeper's tree. A keeper uses real time. */
  readonly clock?: Clock | undefined;
  /** The path of Node, for the keeper. Default: `process.execPath`. */
  readonly node?: string | undefined;
  /** A directory through which other containers that share it can tell whether the keeper lives. */
  readonly presence?: string | undefined;
}

export function createSupervisor(options: SupervisorOptions = {}): Supervisor {
  const { clock = systemClock, node = process.execPath } = options;
  const presence = options.presence && resolve(options.presence);
  if (presence) consultPresence(presence);
  const closing = new AbortController();
  const closed = closing.signal;
  setMaxListeners(0, closed);
  let link: KeeperLink | undefined;

  const keeper = (): KeeperLink => {
    closed.throwIfAborted();
    if (link?.state !== "starting" && link?.state !== "ready") link = new KeeperLink(node, presence);
    return link;
  };

  return {
    run: async (directory, spec, options = {}) =>
      runProcess(resolve(directory), spec, options, { clock, closed, keeper }),
    warm(): void {
      keeper();
    },
    async close(): Promise<void> {
      const hint = "Create another supervisor, and run the same directory to adopt its process.";
      closing.abort(new DoggedError("supervisor-closed", "The supervisor is closed.", { hint }));
      link?.retire();
    },
  };
}
