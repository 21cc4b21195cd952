// Carries out a revival, in the process that has opened the run's project.
import {
  loadRun,
  type Notice,
  type OperationContext,
  type Runtime,
  runIds,
  topRunId,
  type UnstoppedRun,
} from "@dogged/core";
import { type ErrorData, hasCode, ignoring, PROGRAM } from "@dogged/errors";
import { currentProcess } from "@dogged/system";
import { hintUnderService, howToSupply, lacking, runEnvironment } from "./environment.js";
import type { Tended } from "./job.js";
import { variablesRead } from "./needs.js";
import { type Death, decideRevival } from "./revival.js";

type Mark = Pick<UnstoppedRun, "id" | "epoch" | "variables">;

/** Progress inside a run of another counts too. */
async function historyOf(runtime: Runtime, id: string): Promise<Pick<Death, "revivals" | "progressedAt">> {
  let revivals: number[] = [];
  let progressedAt = 0;
  for (const member of (await runIds(runtime.host.project)).filter((other) => topRunId(other) === id)) {
    if (!(await runtime.state(member).catch(ignoring("unknown-run")))) continue;
    const steps = new Set<unknown>();
    for await (const { event } of runtime.events(member)) {
      if (event.type === "run.resumed" && member === id) revivals = event.revivedBy ? [...revivals, event.at] : [];
      if (event.type !== "step.started" || steps.has(event.step)) continue;
      steps.add(event.step);
      progressedAt = Math.max(progressedAt, event.at);
    }
  }
  return { revivals, progressedAt };
}

async function deathOf(runtime: Runtime, { id, variables }: Mark): Promise<Death & { kind: string; title: string }> {
  const { status, overview } = await runtime.status(id);
  const { state, input } = await loadRun(runtime.host, id);
  const { env } = runtime.host;
  // A resume may have given it other checks than its input has.
  const checkSets = runtime.host.registry.runKind(state.kind).checkSets?.(state, input);
  const wakeTimes = Object.values(state.open).map(({ wakeAt }) => wakeAt ?? -Infinity);
  return {
    ...{ id, status, kind: state.kind, title: state.title, updatedAt: state.updatedAt },
    isStopping: state.stopping !== undefined,
    ...(state.terminatedIn && {
      terminated: state.terminatedIn === currentProcess().boot ? "in-this-boot" : "before-restart",
    }),
    asksPerson: overview.approvals.length + overview.questions.length > 0,
    wakeAt: wakeTimes.length > 0 ? wakeTimes.reduce((first, at) => Math.min(first, at)) : undefined,
    missing: await variablesRead([input, checkSets], lacking(variables, env), state.root, env),
    ...(await historyOf(runtime, id)),
  };
}

/** Tells the notification targets of a death that is not mended. The run stays `interrupted`. */
async function report(mark: Mark, notice: Partial<Notice>, context: OperationContext): Promise<Tended> {
  const { id, epoch } = mark;
  const key = `${id}#died-${epoch}`;
  await context.notify({ key, id, kind: "run", title: "not revived", status: "interrupted", ...notice });
  return { lines: [`not revived: ${notice.message}`], leftAlone: notice.message ?? "" };
}

/** For a run that could not be revived, however often that was tried. */
export function reportTrouble(mark: Mark, trouble: ErrorData, context: OperationContext): Promise<Tended> {
  const advice = hintUnderService(trouble, context.runtime.host.env);
  const message = `Its runner died, and the service cannot resume it. ${trouble.message} ${advice}`;
  return report(mark, { reason: trouble.code, message, hint: `${PROGRAM} resume ${mark.id}` }, context);
}

export async function revive(mark: Mark, now: number, withinMs: number, context: OperationContext): Promise<Tended> {
  const { runtime } = context;
  const { env } = runtime.host;
  const { id } = mark;
  const death = await deathOf(runtime, mark).catch(ignoring("unknown-run"));
  if (!death) return { lines: [], leftAlone: "" };
  const revival = decideRevival(death, now, { withinMs, supply: howToSupply(env) });
  try {
    switch (revival.action) {
      case "none":
        return { lines: [], isWaiting: true };
      case "leave":
        return { lines: [], leftAlone: "" };
      case "wait":
        return { lines: [], isWaiting: true, until: revival.until };
      case "resume":
        await context.call("serviceResume", { id }, { env: runEnvironment(env, mark.variables) });
        return { lines: ["revived"] };
    }
    const { action, ...why } = revival;
    if (action === "report") return await report(mark, { ...why, kind: death.kind, title: death.title }, context);
    // The notification targets hear of it as of any stop.
    await runtime.operate(id, { interrupted: true }, async ({ state }, conclude) => {
      if (!state.outcome || state.terminatedIn) conclude({ status: "blocked", ...why });
    });
    return { lines: [`stopped: ${why.message}`] };
  } catch (error) {
    if (hasCode(error, "workspace-busy")) return { lines: ["waits for its workspace"], isWaiting: true };
    throw error;
  }
}
