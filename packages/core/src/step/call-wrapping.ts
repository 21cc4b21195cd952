// What the launch wrappers are told of a step's call, and what they say in return.
import { homedir } from "node:os";
import { clip, plainText } from "@dogged/text";
import { hiddenFiles } from "@dogged/verifier";
import type { CallContext } from "../contracts/executor.js";
import type { CheckSet } from "../contracts/run-kind.js";
import type { Attempt } from "../contracts/step-type.js";
import type { Journal } from "../run/journal.js";
import { runPaths } from "../store/paths.js";
import { pathWithin } from "../store/project.js";
import { type Call, checkoutOf } from "./origin.js";
import { launchWrapping, unwrapping, type WrappedPlace } from "./wrap-launch.js";
import { wrappersFor } from "./wrappers.js";

const MOST_NOTICES = 40;
const LONGEST_NOTICE = 1000;

/** What this needs of the attempt's runner. */
export interface WrappingRunner {
  readonly journal: Journal;
  readonly topJournal: Journal;
  readonly isDriven: boolean;
  /** Those of its run, and of the runs around that. */
  checkSets(): readonly CheckSet[];
}

function tellerOf({ host }: Attempt, runner: WrappingRunner): WrappedPlace["tell"] {
  return (by, message) => {
    const { notices } = runner.topJournal.state;
    const isLast = notices.length === MOST_NOTICES - 1;
    const text = clip(host.redact(plainText(message)), LONGEST_NOTICE);
    if (notices.length >= MOST_NOTICES || notices.some((known) => known.text === text)) return;
    runner.topJournal.record({ type: "run.told", by, text: isLast ? `${text} Nothing further is recorded.` : text });
    if (!runner.isDriven) host.warn(text);
  };
}

/** Relative to a checkout, or absolute. The work and the checks that run it are kept from them; other commands are the user's. */
function hiddenFrom(call: Call, attempt: Attempt, runner: WrappingRunner): string[] {
  if (!("agent" in call) && (call.purpose !== "check" || call.hidden)) return [];
  const { defaults, env, project } = attempt.host;
  const configured = { ...defaults, files: defaults.hiddenChecks?.length ? defaults.configFiles : [] };
  const sets = [configured, ...runner.checkSets()] satisfies CheckSet[];
  const place = { root: runner.topJournal.state.workspace, env: { ...env, HOME: env.HOME || homedir() } };
  const stated = sets.flatMap(({ files = [] }) => files).map((path) => pathWithin(project.root, path) ?? path);
  return [...new Set([...hiddenFiles(sets, place), ...stated])];
}

/** The part of a call's context that concerns wrappers. One that `isEnding` starts nothing, so any executor may end it. */
export function wrappingOf(
  attempt: Attempt,
  runner: WrappingRunner,
  call: Call,
  isEnding: boolean,
): Pick<CallContext, "wrapping" | "wrapLaunch" | "afterProcess"> {
  const { host, runId, step, artifacts } = attempt;
  const { state } = runner.topJournal;
  const tell = tellerOf(attempt, runner);
  if (isEnding) return { afterProcess: unwrapping(host, { tell }) };
  const wrappers = wrappersFor(host, state);
  if (wrappers.length === 0) return {};
  const confinement = wrappers.flatMap((wrapper) => wrapper.confinement ?? []).join("\n\n") || undefined;
  const { id, kind, labels, extended } = state;
  const wrapping = {
    wrappers: wrappers.map(({ name, settings }) => ({ name, settings })),
    ...{ run: { id, kind, labels, ...(extended && { extended }) }, runId, step, confinement },
    hidden: confinement ? hiddenFrom(call, attempt, runner) : [],
  };
  // A worktree's repository is that of the main checkout.
  const others = [attempt.root, state.workspace, host.project.mainRoot];
  // Its prompt may name the notes of the runs around its own.
  const { parent } = runner.journal.state;
  if (parent) others.push(runner.topJournal.paths.artifacts, runPaths(host.project, parent).artifacts);
  return launchWrapping(host, wrapping, call, { checkout: checkoutOf(attempt, call.cwd), others, artifacts, tell });
}
