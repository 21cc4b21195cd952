import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  type AgentChoice,
  assertUsable,
  clip,
  type Host,
  mergeLimits,
  type NewRun,
  type Prepared,
  parseInput,
  pathWithin,
  pendingInstall,
  profileRequestSchema,
  type ResumeRequest,
  type RunState,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { extendProtection, type Protection, planProtection } from "@dogged/verifier";
import type { Amendment, GoalEvent } from "../machine/events.js";
import { DEFAULT_GOAL_LIMITS, type GoalState } from "../machine/state.js";
import {
  type Contract,
  contractInForce,
  goalAmendmentsSchema,
  goalRequestSchema,
  innerGoalRequestSchema,
} from "./contract.js";
import { judgeTermsOf, verifierOptionsOf } from "./judging.js";

const USAGE = `${PROGRAM} goal "make the tests pass" --check "npm test"`;

const FOR_WRITERS = {
  ...{ worktree: "--worktree", checkDir: "--check-dir", progressFile: "--progress-file", strict: "--strict" },
  ...{ allowFailing: "--allow-failing", passes: "--passes", requireNewTest: "--require-new-test" },
};

function refuse(code: string, message: string, hint: string): never {
  throw new DoggedError(code, message, { hint });
}

const limitOf = (limits: Readonly<Record<string, number | undefined>>, name: string): number | undefined =>
  limits[name];

/** Relative to the root. */
function checkDirectoryIn(root: string, asked: string | undefined): string {
  const inner = pathWithin(root, resolve(root, asked ?? "."));
  if (inner !== undefined && statSync(join(root, inner), { throwIfNoEntry: false })?.isDirectory()) return inner || ".";
  const why = inner === undefined ? "lies outside" : "is not a directory in";
  const hint = "Give a folder of the project, relative to its root.";
  return refuse("missing-directory", `The check directory ${asked} ${why} ${root}.`, hint);
}

export async function prepareGoal(given: unknown, run: NewRun, host: Host): Promise<Prepared<Contract>> {
  const request = parseInput(innerGoalRequestSchema, given, USAGE);
  // Only a goal on the way to a commit has facts in its objective, which may make that longer than a user's.
  if (!request.laterChecks)
    parseInput(goalRequestSchema.pick({ objective: true }), { objective: request.objective }, USAGE);
  const { objective, name, readOnly = false, fresh = false, compactEvery, laterChecks } = request;
  const { defaults } = host;
  const [, flag] = Object.entries(FOR_WRITERS).find(([name]) => request[name as keyof typeof FOR_WRITERS]) ?? [];
  if (readOnly && flag) {
    const message = `A read-only goal works in its artifact folder, so ${flag} does not apply.`;
    refuse("invalid-input", message, `Leave out ${flag}.`);
  }
  const checks = request.checks?.length ? request.checks : readOnly || laterChecks ? [] : [...(defaults.checks ?? [])];
  const verifier = verifierOptionsOf(request, host);
  if (checks.length === 0 && !readOnly && !laterChecks && !verifier.hiddenChecks?.length) {
    const hint = `${USAGE} (or set \`checks\` in .dogged/config.yaml, or pass --read-only)`;
    refuse("missing-checks", "A goal that may write needs a check: nothing else can show that it is done.", hint);
  }
  const checkDirectory = checkDirectoryIn(run.root, request.checkDir);
  const { protection, include } = planProtection({
    root: run.root,
    checks: readOnly ? [] : [...checks, ...(laterChecks ?? [])],
    hiddenChecks: readOnly ? [] : verifier.hiddenChecks,
    checkDirectory,
    protect: [...(defaults.protect ?? []), ...(request.protect ?? [])],
    allowEdit: [...(defaults.allowEdit ?? []), ...(request.allowEdit ?? [])],
  });
  const profile = await host.profile(profileRequestSchema.parse(request));
  if (!readOnly && profile.access !== undefined && profile.access !== "write") {
    const message = [`The role "${profile.role}" may not write.`, ...profile.warnings].join("\n");
    refuse("invalid-input", message, "Choose another role, or pass --read-only.");
  }
  await assertUsable(profile, { limits: run.limits }, host);
  const cwd = run.root;
  const progressFile = readOnly ? undefined : (request.progressFile ?? defaults.progressFile);
  const applied = {
    checks: !request.checks?.length && checks.length > 0,
    agent: !request.agent && !request.agentCmd,
    model: !request.model && profile.agent.model !== undefined,
    protect: Boolean(defaults.protect?.length),
    allowEdit: Boolean(defaults.allowEdit?.length),
    ...Object.fromEntries(
      Object.entries(verifier).map(([term, value]) => [term, value !== undefined && !(term in request)]),
    ),
    strict: !readOnly && request.strict === undefined && defaults.strict === true,
    progressFile: progressFile !== undefined && request.progressFile === undefined,
    limits: Object.entries(defaults.limits ?? {}).some(
      ([key, value]) => value !== undefined && limitOf(run.limits, key) === value,
    ),
  };
  const limits = mergeLimits(DEFAULT_GOAL_LIMITS, run.limits);
  const contract: Contract = {
    ...{ id: run.id, name, objective, checks, cwd, readOnly, fresh, compactEvery, profile, protection, limits },
    ...(await judgeTermsOf(request, profile, run, host)),
    verifier,
    strict: request.strict ?? (readOnly ? undefined : defaults.strict),
    ifFailing: request.ifFailing,
    earlierWork: request.earlierWork,
    follows: request.follows,
    newChecks: request.newChecks,
    checkDirectory: readOnly ? run.artifacts : join(cwd, checkDirectory),
    progressFile: progressFile ? resolve(cwd, progressFile) : join(run.artifacts, "progress.md"),
    ...(request.progressFile && { progressFileGiven: true }),
    worktree: request.worktree
      ? { setup: defaults.worktree?.setup, copy: defaults.worktree?.copy?.slice() }
      : undefined,
    install:
      readOnly || request.worktree || run.parent ? undefined : pendingInstall(cwd, defaults.worktree?.setup, host.env),
    defaultsApplied: Object.entries(applied).flatMap(([term, applies]) => (applies ? [term] : [])),
  };
  const title = name ?? clip(host.redact(objective).replace(/\s+/g, " "), 80);
  return { input: contract, title, readOnly, writes: !readOnly && !request.worktree, include, protection, limits };
}

/** A worktree that was made from a commit may have other scripts behind the checks than the user's checkout has. */
export function protectionIn(contract: Contract): Protection {
  const { cwd: root, checks, verifier, protection } = contract;
  const checkDirectory = pathWithin(root, contract.checkDirectory) || ".";
  const request = { root, checks, hiddenChecks: verifier?.hiddenChecks, checkDirectory, protect: [], allowEdit: [] };
  return extendProtection(protection, planProtection(request).protection);
}

/** The user's amendments, on record. Throws if the worker could not be started. */
export async function resumeGoal(
  run: Readonly<RunState<GoalState>>,
  request: ResumeRequest,
  host: Host,
  original: Contract,
): Promise<GoalEvent[]> {
  const asked = parseInput(goalAmendmentsSchema, request.amendments ?? {}, `${PROGRAM} resume ${run.id} --help`);
  const contract = contractInForce(original, run.data);
  const changedLimits = Object.entries(request.limits ?? {}).filter(
    ([key, value]) => value !== undefined && value !== limitOf(contract.limits, key),
  );
  const amendment: Amendment = changedLimits.length > 0 ? { limits: Object.fromEntries(changedLimits) } : {};
  if (asked.checks) amendment.checks = asked.checks;
  if ((asked.checks || asked.allowEdit?.length) && !contract.readOnly) {
    const { protection } = planProtection({
      root: contract.cwd,
      checks: asked.checks ?? [],
      checkDirectory: pathWithin(contract.cwd, contract.checkDirectory) || ".",
      protect: [],
      allowEdit: asked.allowEdit ?? [],
    });
    amendment.protection = extendProtection(contract.protection, protection);
  }
  const { agent, agentCmd, model } = asked;
  const { profile, limits } = contract;
  if (agent || agentCmd) {
    const chosen = await host.profile({ agent, agentCmd, model });
    const { toolLimits } = profile.agent;
    const inRole = (choice: AgentChoice): AgentChoice => ({ ...choice, ...(toolLimits && { toolLimits }) });
    amendment.profile = { ...profile, agent: inRole(chosen.agent), fallbacks: chosen.fallbacks.map(inRole) };
  } else if (model) amendment.profile = { ...profile, agent: { ...profile.agent, model } };
  await assertUsable(amendment.profile ?? profile, { limits: mergeLimits(limits, request.limits) }, host);
  const events: GoalEvent[] = Object.keys(amendment).length > 0 ? [{ type: "goal.amended", amendment }] : [];
  return run.outcome || run.data.outcome ? [...events, { type: "goal.resumed" }] : events;
}
