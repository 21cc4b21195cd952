import { clip, clipTail, describeReview, oneLine, plainText, type Review } from "@dogged/core";

const LONGEST_FEEDBACK = 12_000;
const MOST_EVIDENCE = 8;
const LONGEST_EVIDENCE = 200;
/** More would leave each too little room to say anything. */
const MOST_SECTIONS = 12;

/** What one node of a run left behind that an agent could act on. */
export type Remark = { readonly node: string } & (
  | { readonly type: "check"; readonly output: string }
  | { readonly type: "review"; readonly review: Review }
  | {
      readonly type: "failure";
      readonly reason: string;
      readonly message: string;
      readonly writes: number;
      readonly stopReason?: string | undefined;
      readonly stderr?: string | undefined;
    }
);

export interface RunRemarks {
  readonly id: string;
  readonly remarks: readonly Remark[];
  /** The run had another task than the rerun has. */
  readonly taskChanged: boolean;
}

interface Unresolved {
  readonly run: RunRemarks;
  readonly remark: Remark;
}

/** These say nothing about the work. */
const OUTAGES: readonly string[] = ["rate-limit", "usage-limit", "unavailable", "network", "auth", "cancelled"];

function reviewsIn(run: RunRemarks, subject: Review["subject"]): { reached: boolean; open: Unresolved[] } {
  const reviews = run.remarks
    .filter((remark) => remark.type === "review")
    .filter(({ review }) => review.subject === subject);
  const open = reviews.filter(({ review }) => review.verdict !== "approve").map((remark) => ({ run, remark }));
  return { reached: reviews.length > 0, open };
}

/** The nearest review of the code decides. If there is none, the nearest review of the design does. */
function openFindings(runs: readonly RunRemarks[]): Unresolved[] {
  let design: Unresolved[] | undefined;
  for (const run of runs) {
    const [ofCode, ofDesign] = [reviewsIn(run, "code"), reviewsIn(run, "design")];
    if (ofCode.open.length > 0) return ofCode.open;
    // An approval closes what came before it, not a later run's findings.
    if (ofCode.reached) break;
    if (ofDesign.reached) design ??= ofDesign.open;
  }
  return design ?? [];
}

function unresolved(runs: readonly RunRemarks[]): Unresolved[] {
  const [run] = runs;
  if (!run) return [];
  const own = (wanted: (remark: Remark) => boolean): Unresolved[] =>
    run.remarks.filter(wanted).map((remark) => ({ run, remark }));
  const [checks, findings] = [own(({ type }) => type === "check"), openFindings(runs)];
  // Older findings do not explain why this run's writer failed.
  const explained = checks.length > 0 || findings.some((finding) => finding.run === run);
  const failures = explained ? [] : own((remark) => remark.type === "failure" && !OUTAGES.includes(remark.reason));
  return [...checks, ...failures, ...findings];
}

function bodyOf(remark: Remark): string {
  if (remark.type === "check") return remark.output;
  if (remark.type === "review") return describeReview(remark.review);
  const { reason, message, writes, stopReason, stderr } = remark;
  return [
    `It failed (${reason}), having changed ${writes} file${writes === 1 ? "" : "s"}.`,
    stopReason && `Stop reason: ${stopReason}`,
    message,
    stderr?.trim() && !message.includes(stderr.trim()) && `stderr:\n${stderr.trim()}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A review has its gravest findings first, while output has its verdict at the start and its cause at the end. */
function shorten(text: string, room: number, { type }: Remark): string {
  if (text.length <= room || type === "review") return clip(text, room);
  const head = clip(text, Math.floor(room / 3));
  return `${head}\n${clipTail(text, room - head.length - 1)}`;
}

const SEVERITIES = ["critical", "major", "minor", "info"];

function gravestFirst(remark: Remark): Remark {
  if (remark.type !== "review") return remark;
  const findings = remark.review.findings.toSorted(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  return { ...remark, review: { ...remark.review, findings } };
}

function headingOf({ run, remark }: Unresolved): string {
  const what = { check: "A check failed", review: "Open findings", failure: "An attempt failed" }[remark.type];
  const changed = run.taskChanged ? "\n\nThe task has changed since, so some of this may no longer apply." : "";
  return `## ${what}: node ${clip(remark.node, 200)} of run ${run.id}${changed}\n\n`;
}

/**
 * What the reset agents are told. `runs` is the parent and then its ancestors. `scrub` removes what must not reach a
 * prompt; it sees whole texts, as a cut could split a secret.
 */
export function feedbackFrom(runs: readonly RunRemarks[], scrub: (text: string) => string): string | undefined {
  const all = unresolved(runs);
  if (all.length === 0) return undefined;
  const clean = (text: string): string => scrub(plainText(text));
  // Findings come last, and many failed checks must not crowd them out.
  const shown =
    all.length > MOST_SECTIONS ? [...all.slice(0, MOST_SECTIONS / 2), ...all.slice(-MOST_SECTIONS / 2)] : all;
  const references = shown.flatMap(({ remark }) => (remark.type === "review" ? remark.review.evidence : []));
  const evidence = [...new Set(references)]
    .slice(0, MOST_EVIDENCE)
    .map((reference) => `- ${oneLine(clean(reference), LONGEST_EVIDENCE)}`);
  const opening =
    "# Left unresolved by an earlier run\n\nThis is a record of what happened, not a new task. It may have been put right since.";
  const closing = [
    ...(all.length > shown.length ? [`${all.length - shown.length} more are left out.`] : []),
    ...(evidence.length > 0 ? [`## Evidence\n\n${evidence.join("\n")}`] : []),
  ];
  const sections = shown.map((item) => ({
    ...item,
    heading: headingOf(item),
    body: clean(bodyOf(gravestFirst(item.remark))),
  }));
  const join = (bodies: boolean): string =>
    [opening, ...sections.map(({ heading, body }) => heading + (bodies ? body : "")), ...closing].join("\n\n");
  // The short ones first, so that the long ones get the room that those leave.
  let room = LONGEST_FEEDBACK - join(false).length;
  for (const [index, section] of sections.toSorted((a, b) => a.body.length - b.body.length).entries()) {
    section.body = shorten(section.body, Math.floor(room / (sections.length - index)), section.remark);
    room -= section.body.length;
  }
  return join(true);
}
