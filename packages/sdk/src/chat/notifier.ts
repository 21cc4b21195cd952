import { stat } from "node:fs/promises";
import { isFinal, projectPaths, type RunView, runIds, runPaths, topRunId } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { openLeases } from "@dogged/locks-and-leases";
import { sleepUnlessAborted, unlessMissing } from "@dogged/system";
import type { Dogged } from "../dogged.js";
import { chatOf, isUnfinished } from "./chat-runs.js";
import { type ChatNotice, isAttended, markTold, readNews, wasTold } from "./notices.js";

export interface ChatNotifierOptions {
  readonly dogged: Dogged;
  /** Whether this host speaks for a chat. It is asked anew at each check. */
  serves(chat: string): boolean;
  /**
   * Puts a notice into its chat. Give `false` for "not yet", or reject: it is then offered again at the next check.
   * After a crash between this and the record of it, it comes again with the same key.
   */
  deliver(notice: ChatNotice): boolean | Promise<boolean>;
  /** The served chats' unfinished runs, oldest first, after each check. */
  onRuns?(runs: readonly RunView[]): void;
  /** Default: one second. With `Infinity`, only `check` looks. */
  readonly intervalMs?: number | undefined;
}

export interface ChatNotifier {
  /** Looks now, after any check that is under way. Problems become warnings, each once. */
  check(): Promise<void>;
  /** Resolves when nothing more will be delivered. */
  close(): Promise<void>;
}

/** What need not be read again while a run's folder stays the same. */
interface Known {
  readonly stamp: number;
  readonly chat: string | undefined;
  readonly settled: boolean;
}

/** Tells chats when their runs end, block or need approval: once, across restarts and rival processes. */
export function startChatNotifier(options: ChatNotifierOptions): ChatNotifier {
  const { dogged, intervalMs = 1000 } = options;
  const { project, clock, warn } = dogged.runtime.host;
  const leases = openLeases(projectPaths(project).leases);
  const known = new Map<string, Known>();
  const warned = new Set<string>();
  const closing = new AbortController();
  const serves = (chat: string | undefined): boolean => chat !== undefined && options.serves(chat);

  function complain(what: string, error: unknown): undefined {
    const message = `${what}: ${messageOf(error)}`;
    if (!hasCode(error, "unknown-run") && !warned.has(message)) warn(message);
    warned.add(message);
  }

  async function tell(notice: ChatNotice): Promise<void> {
    const attempt = await leases.tryAcquire(`notices:${notice.run.id}`, { durable: false });
    if (!attempt.acquired) return;
    try {
      if (closing.signal.aborted || wasTold(dogged, notice) || isAttended(dogged, notice)) return;
      if (await options.deliver(notice)) await markTold(dogged, notice);
    } finally {
      await attempt.lease.release();
    }
  }

  async function visit(id: string): Promise<RunView | undefined> {
    const stamp = (await unlessMissing(stat(runPaths(project, id).directory)))?.mtimeMs ?? 0;
    const before = known.get(id);
    if (before?.stamp === stamp && (before.settled || !serves(before.chat))) return undefined;
    const { run, untold } = await readNews(dogged, id);
    known.set(id, { stamp, chat: chatOf(run), settled: isFinal(run.status) && untold.length === 0 });
    if (!serves(chatOf(run))) return undefined;
    for (const notice of untold) {
      await tell(notice).catch((error: unknown) => complain(`The chat of run ${id} has not been told yet`, error));
    }
    return run;
  }

  async function sweep(): Promise<void> {
    if (closing.signal.aborted) return;
    const runs: RunView[] = [];
    for (const id of (await runIds(project)).filter((name) => topRunId(name) === name)) {
      const run = await visit(id).catch((error: unknown) => complain(`Run ${id} cannot be watched`, error));
      if (run && isUnfinished(run)) runs.push(run);
    }
    if (!closing.signal.aborted) options.onRuns?.(runs.sort((a, b) => a.createdAt.localeCompare(b.createdAt)));
  }

  let latest = Promise.resolve();
  function check(): Promise<void> {
    latest = latest.then(sweep).catch((error: unknown) => complain("The runs cannot be watched", error));
    return latest;
  }

  async function watch(): Promise<void> {
    while (intervalMs !== Infinity && !closing.signal.aborted) {
      await check();
      await sleepUnlessAborted(clock, intervalMs, { signal: closing.signal });
    }
  }
  const watching = watch();

  return {
    check,
    async close(): Promise<void> {
      closing.abort();
      await Promise.all([watching, latest]);
    },
  };
}
