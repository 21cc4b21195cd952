// The members of the launch wrapper `sandbox`.
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type AgentChoice,
  type Host,
  type LaunchDetails,
  listed,
  type ProcessLaunch,
  type SandboxNeeds,
  type WrappedProcess,
} from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { readJsonLines, tryParseJson } from "@dogged/system";
import { filesIn, type Job } from "./job.js";
import { findPrograms, trialFailure } from "./machine.js";
import { holds, realPath, textAt } from "./paths.js";
import { prepare, stateOf } from "./prepare.js";
import { joinSettings, type SandboxSettings } from "./settings.js";
import { tidy } from "./tidy.js";

/** By environment, which all the hosts of one runtime share. */
const proven = new WeakSet<Host["env"]>();

/** It fails unless it is confined, which keeps it from writing to its own folder. */
const TRIAL = '! (: >written) 2>/dev/null || { echo "it let a write through" >&2; exit 1; }';

/** Confines a trial process. Throws `cannot-confine`, with the fix. */
export async function checkMachine(given: SandboxSettings, host: Host): Promise<void> {
  const settings = joinSettings(given);
  findPrograms(host, []);
  await mkdir(stateOf(host), { recursive: true, mode: 0o700 });
  const directory = await mkdtemp(join(stateOf(host), "trial-"));
  try {
    const launch = { program: "/bin/sh", args: ["-c", TRIAL], cwd: directory, env: host.env };
    const folders = { read: [], write: [] };
    const details = { directory, workspace: directory, folders, hidden: [], ownVariables: [] };
    const { program, args, cwd, env } = await prepare(launch, details, { host, settings, needs: {} });
    await new Promise<void>((resolve, reject) => {
      execFile(program, args, { cwd, env }, (error, _stdout, stderr) =>
        error ? reject(trialFailure(stderr)) : resolve(),
      );
    });
    proven.add(host.env);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

async function needsOf(agent: AgentChoice, host: Host, cwd: string): Promise<SandboxNeeds> {
  const needs = (await host.registry.driver(agent.driver).sandboxNeeds?.(agent, host.env, cwd)) ?? {};
  if (!needs.refusal) return needs;
  const message = `The sandbox cannot hold the agent ${agent.name}. ${needs.refusal.message}`;
  throw new DoggedError("cannot-confine", message, { hint: needs.refusal.hint });
}

/** Throws `cannot-confine` for an agent that no sandbox can hold. */
export async function checkAgent(agent: AgentChoice, host: Host): Promise<void> {
  await needsOf(agent, host, host.project.root);
}

/** Says where this run meets a limit of the sandbox. */
function tellOfLimits({ agent, hidden, workspace, tell }: LaunchDetails, needs: SandboxNeeds): void {
  if (!agent) return;
  if (needs.hasOwnSandbox) tell(`The sandbox of ${agent.name} cannot start inside Dogged's, which takes its place.`);
  const inside = hidden.filter((path) => holds(workspace, path));
  if (inside.length > 0) {
    const named = listed(inside.map((path) => relative(workspace, path)));
    const effect = "`git add -A`, or a check that finds them by itself, may fail on them";
    tell(
      `The agent and the other checks cannot read ${named}, and ${effect}. Hidden checks are best kept outside the project.`,
    );
  }
  const own = realPath(fileURLToPath(import.meta.url));
  if (holds(realPath(workspace), own))
    tell(
      "The sandbox is installed in the workspace, where an agent can change it. Install Dogged and @dogged/sandbox elsewhere.",
    );
}

/** The launch that starts `launch` inside the sandbox. `given` are this machine's settings. Throws `cannot-confine`. */
export async function confine(
  given: SandboxSettings,
  launch: ProcessLaunch,
  details: LaunchDetails,
  host: Host,
): Promise<ProcessLaunch> {
  const settings = joinSettings(details.settings, given);
  if (!proven.has(host.env)) await checkMachine(settings, host);
  const needs = details.agent ? await needsOf(details.agent, host, details.workspace) : {};
  tellOfLimits(details, needs);
  return await prepare(launch, details, { host, settings, needs });
}

/** For a process that has ended: removes what a kill may have left, and tells what was refused. */
export async function clearUp({ directory, tell, late }: WrappedProcess & { late: boolean }): Promise<void> {
  const files = filesIn(directory);
  const job = tryParseJson(textAt(files.job)) as Job | undefined;
  try {
    if (job) await tidy(job, realPath(directory), late);
  } finally {
    for (const notice of readJsonLines(files.notices)) tell(String(notice));
  }
}
