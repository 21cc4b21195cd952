import { existsSync } from "node:fs";
import { isActive, isFinal, plainText, type Redactor, type RunHeadline, redactJson } from "@dogged/core";
import { caveatsOf, deliveriesOf, type NextStep } from "../views/outstanding.js";
import { fromAnywhere } from "../views/projects.js";
import { asksOf } from "./asks.js";
import type { DigestRun, Section } from "./types.js";

/** What is known of a run besides its headline. */
export interface Surroundings {
  readonly project: string;
  readonly isRecent: boolean;
  /** A rerun has taken its place. */
  readonly isReplaced: boolean;
  readonly step: NextStep | undefined;
  readonly redact: Redactor;
}

/** The parts that few of thousands of runs have. They are masked here, since some are shortened later. */
function particulars(run: RunHeadline, around: Surroundings): Partial<DigestRun> & { section: Section } {
  const { project, isRecent, isReplaced, step, redact } = around;
  if (isReplaced) return { section: "ended" };
  const asks = isFinal(run.status) ? [] : asksOf(run);
  const delivered = deliveriesOf(run);
  const pullRequests = run.shipped ? [] : delivered.flatMap(({ pullRequest }) => pullRequest ?? []);
  const awaitsReview = step !== undefined || (isRecent && pullRequests.length > 0);
  const section =
    asks.length > 0 ? "needs-you" : isActive(run.status) ? "at-work" : awaitsReview ? "to-review" : "ended";
  const outstanding = { ...step, ...caveatsOf(run) };
  if (section === "ended") {
    const handedOver = run.applied || delivered.length > 0 || undefined;
    return { section, handedOver, ...(Object.keys(outstanding).length > 0 && { outstanding }) };
  }
  const folder = run.workspace === project || existsSync(run.workspace) ? run.workspace : project;
  const rooted = (command: string | undefined): string | undefined => command && fromAnywhere(command, folder);
  const found = {
    // Of a run that has stopped, only the count of its tasks says much.
    progress: isActive(run.status) || run.overview.parts ? run.overview.progress : undefined,
    asks: asks.map(({ question, command, refusal }) => ({
      ...{ question: plainText(question), command: fromAnywhere(command, folder), refusal: rooted(refusal) },
    })),
    evidence: run.evidence,
    ...(Object.keys(outstanding).length > 0 && { outstanding: { ...outstanding, command: rooted(step?.command) } }),
    ...(pullRequests.length > 0 && { pullRequests }),
  };
  return { section, wakeAt: run.wakeAt, ...redactJson(found, redact) };
}

export function digestRun(run: RunHeadline, around: Surroundings): DigestRun {
  const { id, kind, status, reason, updatedAt, usage, tokens, timeMs, size, concerns } = run;
  const { project, redact } = around;
  return {
    project,
    id,
    kind,
    title: redact(run.title),
    status,
    reason,
    updatedAt,
    size: size ? { files: size.files, added: size.added, removed: size.removed } : undefined,
    concerns: concerns.length > 0 ? redactJson(concerns, redact) : concerns,
    cost: usage.cost,
    estimated: usage.estimated,
    partial: usage.partial,
    tokens,
    timeMs,
    ...particulars(run, around),
  };
}
