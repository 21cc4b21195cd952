// The terms on which a goal can carry on the work of a run of any kind.
import { shellWord } from "@dogged/shell-commands";
import { isSecret } from "@dogged/text";
import { EMPTY_TREE } from "@dogged/workspace";
import { isRunEvent, type Payload } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import { type ProfileRequest, profileRequestSchema } from "../contracts/profile.js";
import type { RunState } from "../contracts/run-state.js";
import type { Verified } from "../contracts/verified.js";
import { findRun, loadRun, readEvents, readSnapshots } from "../run/read.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { agentStep } from "../task/agent-step.js";
import { staleIn, verifiedBy } from "../verify/verified.js";
import { onlyJudges } from "../worktree/merge-checks.js";
import { agentRequestFor, workOf } from "./describe-work.js";

type Setting = Pick<Verified, "env" | "directory">;

const MOST_CHECKS = 50;

/** The command with the folder and the variables that it had in its run. A secret is left to the environment. */
function standalone(command: string, { env = {}, directory }: Setting): string {
  const isNeeded = ([name, value]: [string, string]): boolean =>
    name.startsWith("DOGGED_") ? command.includes(name) : !isSecret(name, value);
  const variables = Object.entries(env)
    .filter(isNeeded)
    .map(([name, value]) => `export ${name}=${shellWord(value)}`);
  return [...(directory && directory !== "." ? [`cd ${shellWord(directory)}`] : []), ...variables, command].join("; ");
}

/** A goal takes only so many checks, so several may have to share one. */
function fitted(all: readonly string[]): string[] {
  const checks = [...new Set(all)];
  const size = Math.ceil(checks.length / MOST_CHECKS);
  if (size <= 1) return checks;
  const groups = Array.from({ length: Math.ceil(checks.length / size) }, (_, at) =>
    checks.slice(at * size, (at + 1) * size),
  );
  return groups.map((group) => group.map((check) => `(${check}\n)`).join(" && "));
}

const agentFieldsSchema = profileRequestSchema.pick({ agent: true, agentCmd: true, model: true, toolLimits: true });

/** The agent that last changed a file in a run, or in a run inside it. A workflow's nodes may each name their own. */
async function lastWriter(host: Host, id: string): Promise<ProfileRequest | undefined> {
  const calls = new Map<string, Payload>();
  let last: Payload | string | undefined;
  for await (const { event } of readEvents(host, id)) {
    if (!isRunEvent(event)) continue;
    if (event.type === "step.started" && event.stepType === agentStep.name) calls.set(event.step, event.input);
    if (event.type === "step.changed" && event.before !== event.after)
      last = event.child ?? calls.get(event.step) ?? last;
  }
  if (typeof last === "string")
    return (await lastWriter(host, last)) ?? agentFieldsSchema.parse(workOf(host, await loadRun(host, last)).goalTerms);
  const input = last && (await openPayloads(runPaths(host.project, id)).load(last));
  return last && agentRequestFor(agentStep.input.parse(input).call.agent);
}

async function agentOf(host: Host, state: RunState): Promise<ProfileRequest> {
  const { lineage = [] } = host.registry.runKind(state.kind).overview?.(state) ?? {};
  for (const id of [state.id, ...lineage]) {
    const writer = (await findRun(host, id)) && (await lastWriter(host, id));
    if (writer) return { agent: undefined, agentCmd: undefined, model: undefined, ...writer };
  }
  return {};
}

/** Fields of a goal's request: the run's agent, and the checks that its work has passed. With `commit`, only that part's. */
export async function storedTerms(
  host: Host,
  run: { state: RunState; input: unknown },
  commit?: string,
): Promise<Record<string, unknown> & { checks: string[] }> {
  const { goalTerms, parts } = workOf(host, run);
  if (parts) {
    const chosen = parts.filter((part) => commit === undefined || part.commit === commit);
    return {
      ...goalTerms,
      checks: fitted(chosen.flatMap((part) => part.checks.map((check) => standalone(check, part)))),
    };
  }
  if (Array.isArray(goalTerms.checks)) return { ...goalTerms, checks: goalTerms.checks };
  // No check has passed on the empty tree, so this gives the latest of each that still counts.
  const passed = await staleIn(
    await readSnapshots(host, run.state.id),
    verifiedBy(host, run).filter(onlyJudges),
    EMPTY_TREE,
  );
  const commands = (name: "checks" | "hiddenChecks"): string[] =>
    fitted(
      passed.flatMap((work) => {
        const env = {
          DOGGED_RUN_ID: work.run,
          DOGGED_ARTIFACTS: runPaths(host.project, work.run).artifacts,
          ...work.env,
        };
        const own = name === "checks" && work.command?.text ? [work.command.text] : (work[name] ?? []);
        return own.map((check) => standalone(check, { env, directory: work.directory }));
      }),
    );
  const patterns = (name: "testReports" | "allowFailing"): string[] => [
    ...new Set(passed.flatMap((work) => work[name] ?? [])),
  ];
  const lists = {
    hiddenChecks: commands("hiddenChecks"),
    testReports: patterns("testReports"),
    allowFailing: patterns("allowFailing"),
  };
  const given = Object.entries(lists).filter(([, list]) => list.length > 0);
  return {
    ...goalTerms,
    ...(await agentOf(host, run.state)),
    ...Object.fromEntries(given),
    checks: commands("checks"),
  };
}
