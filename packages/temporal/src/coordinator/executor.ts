import {
  agentResultSchema,
  type CallContext,
  type CallOrigin,
  commandResultSchema,
  type Executor,
  type ExecutorOptions,
  withSignal,
} from "@dogged/core";
import { DoggedError, hasCode, messageOf, PROGRAM } from "@dogged/errors";
import { createSemaphore } from "@dogged/scheduler";
import { systemClock } from "@dogged/system";
import { destinationOf } from "../connection.js";
import { type GitRemote, openRemote, withoutCredentials } from "../git-remote.js";
import { refPrefixOf } from "../names.js";
import type { Result, Work } from "../protocol.js";
import { Server } from "../server.js";
import { DEFAULT_LOST_AFTER_MS, DEFAULT_TASK_QUEUE, type ExecutorSettings } from "../settings.js";
import { Packer } from "./packer.js";
import { type Coordinator, RemoteCall } from "./remote-call.js";
import { SpentRefs } from "./spent-refs.js";

const SWEEP_EVERY_CALLS = 100;
const WARN_EVERY_MS = 60_000;

export function createExecutor(settings: ExecutorSettings, url: string, { home, clock }: ExecutorOptions): Executor {
  const { env, taskQueue = DEFAULT_TASK_QUEUE, lostAfterMs = DEFAULT_LOST_AFTER_MS } = settings;
  const server = new Server(destinationOf(env));
  const spentRefs = new SpentRefs(home, url);
  const closing = new AbortController();
  const stoppingGit = new AbortController();
  const remotes = new Map<string, GitRemote>();
  const warnedAt = new Map<string, number>();
  const pending = new Set<Promise<unknown>>();
  let latest: CallOrigin | undefined;
  let hasLookedForWorkers = false;

  function track<Value>(work: Promise<Value>): Promise<Value> {
    pending.add(work);
    return work.finally(() => pending.delete(work));
  }

  function remote({ workspace: { store } }: CallOrigin, recorded: string = url): GitRemote {
    const wanted = recorded === withoutCredentials(url) ? url : recorded;
    const key = JSON.stringify([store, wanted]);
    const opened =
      remotes.get(key) ?? openRemote({ url: wanted, store, env, durable: true, signal: stoppingGit.signal });
    remotes.set(key, opened);
    return opened;
  }

  const sweep = (origin: CallOrigin): Promise<void> =>
    spentRefs.sweep(remote(origin)).catch((error: unknown) => {
      origin.warn(`The refs of finished steps are left for the next run to remove. ${messageOf(error)}`);
    });

  async function warnIfNoWorkers({ warn }: CallOrigin): Promise<void> {
    hasLookedForWorkers = true;
    try {
      if (await server.hasWorkers(taskQueue)) return;
      warn(`No worker serves the task queue ${taskQueue}, so steps will wait. Start one with \`${PROGRAM} worker\`.`);
    } catch (error) {
      // The call itself reports an outage.
      if (!hasCode(error, "temporal-unreachable")) warn(messageOf(error));
    }
  }

  const coordinator: Coordinator = {
    ...{ server, clock, taskQueue, lostAfterMs, remote },
    packer: new Packer(),
    looks: createSemaphore(1),
    onSent(origin): void {
      if (!hasLookedForWorkers) void track(warnIfNoWorkers(origin));
      // Right after a push, so that the remote still has a snapshot for the next one to build on.
      if (spentRefs.added >= SWEEP_EVERY_CALLS) void track(sweep(origin));
    },
    onOutage({ code, message }, { warn }): void {
      if (systemClock.now() - (warnedAt.get(code) ?? 0) < WARN_EVERY_MS) return;
      warnedAt.set(code, systemClock.now());
      warn(`${message} The run waits for it, and loses nothing.`);
    },
  };

  function perform(work: Work, context: CallContext): Promise<Result> {
    return withSignal([context.deposed, closing.signal], async (detach) => {
      detach.throwIfAborted();
      const { origin } = context;
      const hint = "Register the executor with the ability `copiesFiles`, as temporalExecutor does.";
      if (!origin) throw new DoggedError("invalid-input", "A call for another machine has no origin.", { hint });
      const result = await new RemoteCall(coordinator, work, context, origin, detach).run().catch((error: unknown) => {
        throw detach.aborted ? detach.reason : error;
      });
      await spentRefs.add(refPrefixOf(origin));
      latest = origin;
      return result;
    });
  }

  return {
    // Conversations and MCP servers belong to one machine, and the next call may run on another.
    agent: async (
      { conversation: _conversation, mcpServers: _servers, writesTo: _folders, ...call },
      _driver,
      context,
    ) => agentResultSchema.parse(await track(perform({ kind: "agent", call }, context))),
    command: async (call, context) =>
      commandResultSchema.parse(await track(perform({ kind: "command", call }, context))),
    async close(): Promise<void> {
      if (closing.signal.aborted) return;
      const hint = "Make the same call with another executor to attach to its workflow.";
      closing.abort(new DoggedError("executor-closed", "The executor is closed.", { hint }));
      await Promise.allSettled(pending);
      if (latest) await sweep(latest);
      stoppingGit.abort();
      await server.close();
    },
  };
}
