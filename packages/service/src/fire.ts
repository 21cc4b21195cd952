// A schedule's ports, in the process that has opened its project.
import {
  type Environment,
  type Limits,
  listed,
  type OperationContext,
  type Project,
  type RunView,
  shellWord,
  toLimits,
} from "@dogged/core";
import { DoggedError, type ErrorData, hasCode, ignoring, isDoggedError } from "@dogged/errors";
import { hintUnderService, howToSupply, lacking, runEnvironment } from "./environment.js";
import type { Sighting } from "./firing.js";
import { type Amounts, lastWithRun, type Schedule } from "./schedule.js";
import { readSchedule, withSchedule } from "./schedule-store.js";
import { type Start, tendSchedule } from "./tend-schedule.js";

/** Longer than a failed workflow takes to begin its own rerun. */
const HANDOVER = "5s";

export const commandLine = ({ args }: Schedule): string => args.map(shellWord).join(" ");

/** A night with nothing to do is no failure. */
export const hasNoWork = ({ code }: { code: string }): boolean => code === "no-tasks" || code.startsWith("nothing-to-");

/** The run's limits, lowered to what the day has left. `usual` are those that it has if it names none. */
export function limitsWithin(budget: Amounts, given: unknown, usual: Limits = {}): Record<string, unknown> {
  const own = { ...usual, ...toLimits(given as never) };
  const least = (limit: number | undefined, left: number): number => Math.min(limit ?? Infinity, left);
  return {
    ...(given as object | undefined),
    ...(budget.calls && { maxCalls: least(own.maxCalls, budget.calls) }),
    ...(budget.tokens && { maxTokens: least(own.maxTokens, budget.tokens) }),
    ...(budget.cost && { maxCost: least(own.maxCost, budget.cost) }),
    ...(budget.time && { maxTime: `${Math.ceil(least(own.maxTimeMs, budget.time))}ms` }),
  };
}

async function look(id: string, { runtime, call }: OperationContext): Promise<Sighting | undefined> {
  const first = await runtime.status(id).catch(ignoring("unknown-run"));
  if (!first) return undefined;
  const last = first.status === "failed" ? ((await call("wait", { id, timeout: HANDOVER })) as RunView) : first;
  const { lineage = [] } = last.overview;
  const earlier = await Promise.all(lineage.slice(0, lineage.indexOf(id) + 1).map((other) => runtime.status(other)));
  const sum = (amount: (view: RunView) => number | undefined): number =>
    [last, ...earlier].reduce((total, view) => total + (amount(view) ?? 0), 0);
  const spent = {
    ...{ calls: sum(({ calls }) => calls), tokens: sum(({ tokens }) => tokens) },
    ...{ cost: sum(({ usage }) => usage.cost), time: sum(({ timeMs }) => timeMs) },
  };
  return { id: last.id, status: last.status, message: last.message, spent };
}

function assertSupplied({ needs }: Schedule, env: Environment): void {
  const missing = lacking(needs, env);
  if (missing.length === 0) return;
  throw new DoggedError("missing-variable", `It reads ${listed(missing)}, which the service does not have.`, {
    hint: howToSupply(env),
  });
}

async function start(schedule: Schedule, id: string, budget: Amounts, context: OperationContext): Promise<Start> {
  const { env, defaults, redact } = context.runtime.host;
  try {
    assertSupplied(schedule, env);
    const { operation, input, scheduledInput } = await context.readCommand(schedule.args);
    if (scheduledInput) {
      await context.call(operation, await scheduledInput());
      return "done";
    }
    const limits = limitsWithin(budget, input.limits, defaults.limits);
    const request = { ...input, id, limits, labels: { schedule: schedule.id } };
    await context.call(operation, request, { env: runEnvironment(env, schedule.variables) });
    return "started";
  } catch (error) {
    // A runner that died may have made the run first.
    if (!isDoggedError(error) || hasCode(error, "runner-failed")) throw error;
    const [message, hint] = [redact(error.message), redact(hintUnderService(error, env))];
    if (hasCode(error, "workspace-busy", "run-exists")) return { later: message };
    return hasNoWork(error) ? { idle: message } : { refused: { code: error.code, message, hint } };
  }
}

/**
 * Tends one schedule, and gives what it did, for the log. With `trouble`, its project cannot be worked in, and a firing
 * fails with that.
 */
export function fire(
  { project, id, now, trouble }: { project: Project; id: string; now: number; trouble?: ErrorData | undefined },
  context: OperationContext,
): Promise<{ lines: string[]; isWaiting: boolean }> {
  const { redact } = context.runtime.host;
  return withSchedule(project, id, async (save) => {
    const before = readSchedule(project, id);
    if (!before) return { lines: [], isWaiting: false };
    const after = await tendSchedule(before, now, {
      save,
      async look(run): Promise<Sighting | undefined> {
        const seen = await look(run, context).catch((error: unknown) => (trouble ? undefined : Promise.reject(error)));
        return seen && { ...seen, message: seen.message && redact(seen.message).slice(0, 500) };
      },
      start: async (run, budget) => (trouble ? { refused: trouble } : start(before, run, budget, context)),
      notify: (notice) => context.notify({ ...notice, id, kind: "schedule", title: commandLine(before) }),
    });
    const lines = after.firings
      .filter(({ dueAt, status }) => !before.firings.some((old) => old.dueAt === dueAt && old.status === status))
      .map(({ run, status, message }) => [run, status, message && `(${message})`].filter(Boolean).join(" "))
      .reverse();
    const pause = after.paused && !before.paused ? [after.paused] : [];
    return { lines: [...lines, ...pause], isWaiting: lastWithRun(after)?.status === "starting" };
  });
}
