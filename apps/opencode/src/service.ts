import type { Environment, RunView } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { type Dogged, openDogged, startChatNotifier } from "@dogged/sdk";
import { type Clock, sleepUnlessAborted } from "@dogged/system";
import { chatOfRun, isOpencodeChat } from "./chat/labels.js";
import { ChatLeases } from "./chat/leases.js";
import { Messenger } from "./chat/messenger.js";
import { findNode } from "./find-node.js";
import type { Host } from "./host/client.js";
import { type Options, parseOptions } from "./options.js";
import { createDispatcher } from "./turn/dispatcher.js";
import { unreadMessages } from "./turn/questions.js";

/** One load of the plugin. */
export interface Setting {
  readonly host: Host;
  readonly directory: string;
  readonly env: Environment;
  readonly clock: Clock;
  warn(message: string): void;
}

export interface Service {
  readonly options: Options;
  readonly chatLeases: ChatLeases;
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
  const { host, directory: cwd, env, clock, warn } = setting;
  const options = parseOptions(givenOptions);
  const node = await findNode(options.node, env);
  const open = (): Promise<Dogged> => openDogged({ cwd, env, runner: { node }, onWarning: warn });
  const dogged = await open();
  const { project, redact } = dogged.runtime.host;
  const chatLeases = new ChatLeases(project);
  const messenger = new Messenger({ host, clock, timing: options, redact, warn });
  const pause = (id: string): Promise<unknown> => dogged.pause({ id });
  const dispatcher = createDispatcher(dogged, chatLeases, {
    host,
    clock,
    timing: options,
    chat: messenger,
    pause,
    unread: (run) => unreadMessages(dogged.runtime, run),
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

  const notifier = startChatNotifier({
    dogged,
    intervalMs: Infinity,
    serves: isOpencodeChat,
    async deliver(notice): Promise<boolean> {
      const chat = chatOfRun(notice.run);
      if (!chat || !(await chatLeases.take(chat.sessionID))) return false;
      return !(await revive(notice.run)) && messenger.deliver(notice);
    },
  });

  const closing = new AbortController();
  async function every(ms: number, work: () => Promise<void>): Promise<void> {
    const { signal } = closing;
    while (!signal.aborted) {
      await work().catch((error: unknown) => warn(messageOf(error)));
      await sleepUnlessAborted(clock, Math.min(ms, options.settleTime), { signal, keepAlive: false });
    }
  }
  const loops = [
    every(SWEEP_MS, () => dispatcher.sweep()),
    every(NOTICES_MS, () => messenger.flush().then(() => notifier.check())),
  ];

  return {
    options,
    chatLeases,
    open,
    async close(): Promise<void> {
      closing.abort();
      // At once, so that the aborts of a shutdown are not taken for the user's; and again for a sweep under way.
      await Promise.all([dispatcher.close(), notifier.close(), ...loops]);
      await dispatcher.close();
      await chatLeases.leave();
    },
  };
}
