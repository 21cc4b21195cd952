import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { loadRoles } from "@dogged/agents";
import {
  type AgentChoice,
  assertUsable,
  defineOperation,
  examineRuns,
  examineSnapshots,
  type Host,
  isFinal,
  listed,
  listWorktrees,
  megabytes,
  NOTABLE_GROWTH_BYTES,
  type RunHealth,
  type RunView,
  removeSpentWorktree,
  resolveMaxWorkers,
  snapshotStoreSize,
  styled,
  topRunId,
} from "@dogged/core";
import { isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { installedAgents, namedAgent } from "../profiles.js";
import type { Session } from "../session.js";

export interface Finding {
  readonly area:
    | "git"
    | "config"
    | "agents"
    | "sandbox"
    | "journals"
    | "snapshots"
    | "leases"
    | "processes"
    | "worktrees";
  /** A `problem` keeps something from working. A `note` is worth a look. */
  readonly level: "ok" | "note" | "problem";
  readonly message: string;
  readonly fix?: string;
}

type Found = Omit<Finding, "area">;

const ok = (message: string): Found => ({ level: "ok", message });
const note = (message: string, fix: string): Found => ({ level: "note", message, fix });
const problem = (message: string, fix: string): Found => ({ level: "problem", message, fix });

async function git({ runtime: { host } }: Session): Promise<Found[]> {
  try {
    return [ok((await promisify(execFile)("git", ["--version"], { env: { PATH: host.env.PATH } })).stdout.trim())];
  } catch (error) {
    return [problem(`git cannot be run: ${messageOf(error)}`, "Install git, and put it on PATH.")];
  }
}

async function config({ runtime: { host }, config, configError }: Session): Promise<Found[]> {
  if (configError) throw configError;
  const { problems } = await loadRoles(host.project.root);
  // Another program's file may never be used here.
  const roles = [...problems.values()].map(({ message, hint }) =>
    (message.includes(".dogged/") ? problem : note)(message, hint),
  );
  const { maxWorkers, warning } = resolveMaxWorkers({
    env: host.env,
    configured: config.maxWorkers,
    cores: availableParallelism(),
  });
  if (warning) return [...roles, note(warning, "Give DOGGED_MAX_WORKERS or maxWorkers a whole number, 1 or more.")];
  return [...roles, ok(`valid; up to ${maxWorkers} agents at once`)];
}

/** What does not work with an agent is a problem only if runs use it unasked. */
async function versionOf(agent: AgentChoice, isDefault: boolean, host: Host): Promise<Found[]> {
  const { versions } = host.registry.driver(agent.driver);
  if (!versions) return [];
  const version = await versions.find(agent, host.env, host.project.root);
  if (version === undefined)
    return [note(`${agent.name} does not tell its version.`, "Run it with --version to see why.")];
  const faults = versions.faults?.(version) ?? [];
  if (faults.length === 0) return [ok(`${agent.name} ${version}`)];
  return faults.map(({ message, hint, fatal }) => (fatal && isDefault ? problem : note)(message, hint));
}

async function agents(session: Session): Promise<Found[]> {
  const { runtime, config } = session;
  const { host } = runtime;
  const sources = { config, registry: host.registry, root: host.project.root, env: host.env };
  const installed = await installedAgents(sources);
  const isDefault = (name: string): boolean =>
    config.agent === undefined ? installed.length === 1 : config.agent === name;
  const versions = await Promise.all(
    installed.map((name) => versionOf(namedAgent(name, sources), isDefault(name), host)),
  );
  return [...(await defaultAgent(session, installed)), ...versions.flat()];
}

async function defaultAgent(
  { runtime: { host }, config, configError }: Session,
  installed: string[],
): Promise<Found[]> {
  if (configError) return [ok(`installed: ${installed.join(", ") || "none"}`)];
  if (config.agent === undefined && installed.length !== 1) {
    if (installed.length === 0) return [note("No agent is installed.", "Install one, or use --agent-cmd.")];
    const what = `${installed.join(", ")} are installed, and none is the default.`;
    return [note(what, "Set `agent` in .dogged/config.yaml.")];
  }
  const profile = await host.profile({});
  for (const agent of [profile.agent, ...profile.fallbacks])
    await assertUsable({ ...profile, agent, fallbacks: [] }, { anyVersion: true }, host);
  return [ok(`default: ${profile.agent.name}; installed: ${installed.join(", ")}`)];
}

/** A sandbox that cannot start is a problem only if the config has runs use it. */
async function sandbox({ runtime: { host }, configError }: Session): Promise<Found[]> {
  const wrapper = host.registry.launchWrappers.find(({ name }) => name === "sandbox");
  if (configError) return [ok("not tried, as the config is broken")];
  const isOn = wrapper?.appliesTo?.({ id: "", kind: "", labels: {} }, host);
  try {
    await wrapper?.check?.(host);
    return [ok(isOn ? "it works, and holds every run" : "it works, and holds runs that are started with --sandbox")];
  } catch (error) {
    if (isOn || !isDoggedError(error)) throw error;
    return [{ ...ok(`off, and --sandbox would be refused. ${error.message}`), fix: error.hint }];
  }
}

function journals(_session: Session, runs: readonly RunHealth[]): Found[] {
  const damaged = runs.flatMap(({ id, damage }) => {
    if (!damage) return [];
    const giveUp = damage.hint.includes(`${PROGRAM} `) ? "" : ` To give it up: ${PROGRAM} clear ${topRunId(id)}`;
    return [problem(`Run ${id}: ${damage.message}`, damage.hint + giveUp)];
  });
  return damaged.length > 0 ? damaged : [ok(`${runs.length} read in full`)];
}

async function snapshots({ runtime: { host } }: Session): Promise<Found[]> {
  const damage = await examineSnapshots(host);
  const named = (some: typeof damage): string =>
    listed(some.map(({ id, path }) => `${path || "a snapshot"} (${id.slice(0, 8)})`));
  const mended = named(damage.filter((found) => found.mended));
  const lost = named(damage.filter((found) => !found.mended));
  const fix = `If you have such a version of a file, put it anywhere in the project and run \`${PROGRAM} doctor\` again. A diff or a rewind that needs what is lost is refused.`;
  const { bytes, unpackedBytes } = snapshotStoreSize(host);
  const growth = `The snapshot store has grown to ${megabytes(bytes)}, and ${megabytes(unpackedBytes)} of that is not yet packed.`;
  const found = [
    unpackedBytes >= NOTABLE_GROWTH_BYTES &&
      note(growth, `Pack it with \`${PROGRAM} gc\`, and have git ignore large files that change often.`),
    mended && note(`Damaged content was mended from an intact copy: ${mended}.`, "Check the health of the disk."),
    lost && problem(`Stored content is damaged, and there is no intact copy: ${lost}.`, fix),
  ].filter((finding) => typeof finding === "object");
  return found.length > 0 ? found : [ok("read in full")];
}

function leases(_session: Session, runs: readonly RunHealth[]): Found[] {
  return runs
    .filter(({ id }) => id === topRunId(id))
    .flatMap(({ id, silentOwner, interrupted }) => {
      if (silentOwner)
        return [note(`Process ${silentOwner} holds run ${id}, and has gone silent.`, `${PROGRAM} resume ${id}`)];
      return interrupted ? [note(`The runner of ${id} died.`, `${PROGRAM} resume ${id}`)] : [];
    });
}

function processes(_session: Session, runs: readonly RunHealth[]): Found[] {
  return runs.flatMap(({ id, orphans = [] }) => {
    const top = topRunId(id);
    const fix = `Adopt it with \`${PROGRAM} resume ${top}\`, or end it with \`${PROGRAM} pause ${top}\`.`;
    return orphans.map((step) => note(`${step} of ${id} still runs, with no runner.`, fix));
  });
}

/** `gc` leaves the worktree of a run that it keeps, as the run's record still names it. */
function removalOf(run: RunView | undefined): string {
  if (!run) return `${PROGRAM} gc`;
  return run.worktree ? `${PROGRAM} apply ${run.id}` : `${PROGRAM} clear ${run.id} && ${PROGRAM} gc`;
}

async function worktrees({ runtime }: Session): Promise<Found[]> {
  const found: Found[] = [];
  for (const worktree of await listWorktrees(runtime.host)) {
    const { directory, run } = worktree;
    const view = run === undefined ? undefined : await runtime.status(topRunId(run));
    if (view && !isFinal(view.status)) continue;
    if (await removeSpentWorktree(runtime.host, worktree, true)) {
      found.push(note(`${directory} is left over, and holds no work.`, removalOf(view)));
    } else {
      const byHand = `Copy out what you need, then delete it and run \`git worktree prune\`.`;
      found.push(note(`${directory} holds unmerged work.`, view?.worktree ? `${PROGRAM} apply ${view.id}` : byHand));
    }
  }
  return found;
}

const CHECKS = { git, config, agents, sandbox, journals, snapshots, leases, processes, worktrees };
const STYLES = { ok: "green", note: "yellow", problem: "red" } as const;

export const doctor = defineOperation({
  name: "doctor",
  description: "Check agents, config and stored runs, and say what to fix.",
  input: z.strictObject({}),
  callers: ["person", "step"],
  command: { group: "Upkeep", examples: ["doctor"] },
  async run(_input, session: SessionContext): Promise<{ ok: boolean; findings: Finding[] }> {
    const runs = await examineRuns(session.runtime.host);
    const findings: Finding[] = [];
    for (const area of Object.keys(CHECKS) as Finding["area"][]) {
      try {
        const found = await CHECKS[area](session, runs);
        findings.push(...(found.length > 0 ? found : [ok("none left over")]).map((finding) => ({ area, ...finding })));
      } catch (error) {
        if (!isDoggedError(error)) throw error;
        findings.push({ area, ...problem(error.message, error.hint) });
      }
    }
    return { ok: findings.every(({ level }) => level !== "problem"), findings };
  },
  render: ({ findings }) =>
    findings.flatMap(({ area, level, message, fix }) => [
      [styled(STYLES[level], level.padEnd(9)), area.padEnd(11), message],
      ...(fix ? [[" ".repeat(20), styled("cyan", "fix: "), fix]] : []),
    ]),
  exitCode: (result) => (result.ok ? 0 : 1),
});
