import type { Environment, RunView } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { type Dogged, openDogged, startOwnerNotifier } from "@dogged/sdk";
import type { Clock } from "@dogged/system";
import { Alarm } from "./alarm.js";
import { chatOfRun, isOpencodeChat } from "./chat/labels.js";
import { Messenger } from "./chat/messenger.js";
import { Seats } from "./chat/seats.js";
import { findNode } from "./find-node.js";
import type { Host } from "./host/client.js";
import type { Lineage } from "./host/lineage.js";
import { type Options, parseOptions } from "./options.js";
import { Dispatcher } from "./turn/dispatcher.js";

/** One load of the plugin. */
export interface Setting {
  readonly host: Host;
  readonly lineage: Lineage;
  readonly directory: string;
  readonly env: Environment;
  readonly clock: Clock;
  warn(message: string): void;
}

export interface Service {
  readonly options: Options;
  readonly seats: Seats;
  /** The project, with its config as it is now. */
  open(): Promise<Dogged>;
  close(): Promise<void>;
}

const SWEEP_MS = 200;
const NOTICES_MS = 1000;
/** A runner that keeps dying is left to the user. */
const MOST_REVIVALS = 3;

/** Starts what goes on in the background: running turns, telling chats, and resuming runs that lost their runner. */
export async function startService(setting: Setting, givenOptions: unknown): Promise<Service> {
  const { host, lineage, directory: cwd, env, clock, warn } = setting;
  const options = parseOptions(givenOptions);
  const node = await findNode(options.node, env);
  const open = (): Promise<Dogged> => openDogged({ cwd, env, runner: { node }, onWarning: warn });
  const dogged = await open();
  const { project, redact } = dogged.runtime.host;
  const seats = new Seats(project);
  const messenger = new Messenger({ host, clock, timing: options, redact, warn });
  const pause = (id: string): Promise<unknown> => dogged.pause({ id });
  const dispatcher = new Dispatcher(dogged, seats, {
    host,
    lineage,
    clock,
    timing: options,
    chat: messenger,
    pause,
    warn,
  });
  const revivals = new Map<string, number>();

  /** Whether a run that was interrupted has a runner again. */
  async function revive(run: RunView): Promise<boolean> {
    const tries = revivals.get(run.id) ?? 0;
    if (run.status !== "interrupted" || tries >= MOST_REVIVALS) return false;
    revivals.set(run.id, tries + 1);
    await dogged.resume({ id: run.id, detach: true }).catch((error: unknown) => {
      if (!hasCode(error, "run-busy")) warn(`Run ${run.id} could not be resumed: ${messageOf(error)}`);
    });
    return true;
  }

  const notifier = startOwnerNotifier({
    dogged,
    intervalMs: Infinity,
    serves: isOpencodeChat,
    async deliver(notice): Promise<boolean> {
      const chat = chatOfRun(notice.run);
      if (!chat || !(await seats.take(chat.sessionID))) return false;
      return !(await revive(notice.run)) && messenger.deliver(notice);
    },
  });

  let closing = false;
  const alarms: Alarm[] = [];
  async function every(ms: number, work: () => Promise<void>): Promise<void> {
    const alarm = new Alarm(clock);
    alarms.push(alarm);
    while (!closing) {
      await work().catch((error: unknown) => warn(messageOf(error)));
      alarm.within(Math.min(ms, options.settleTime));
      await alarm.rings();
    }
  }
  const loops = [
    every(SWEEP_MS, () => dispatcher.sweep()),
    every(NOTICES_MS, () => messenger.flush().then(() => notifier.check())),
  ];

  return {
    options,
    seats,
    open,
    async close(): Promise<void> {
      closing = true;
      for (const alarm of alarms) alarm.within(0);
      // At once, so that the aborts of a shutdown are not taken for the user's; and again for a sweep under way.
      await Promise.all([dispatcher.close(), notifier.close(), ...loops]);
      await dispatcher.close();
      await seats.leave();
    },
  };
}
