// Chooses what fits on one screen.
import { counted, statusText } from "@dogged/core";
import { PROGRAM } from "@dogged/errors";
import { type Entry, entryOf, projectNames, type Room, spentText } from "./entries.js";
import type { Digest, DigestRun, Section } from "./types.js";

export interface ScreenSection {
  readonly heading: string;
  readonly entries: readonly Entry[];
  /** How many entries are left out, and the command that shows them. */
  readonly rest?: { readonly count: number; readonly command: string } | undefined;
}

export interface Screen {
  readonly summary: string;
  readonly sections: readonly ScreenSection[];
  readonly remarks: readonly string[];
  readonly totals: string;
}

export interface ScreenOptions {
  /** As the person gave it. */
  readonly since?: string | undefined;
  readonly full?: boolean | undefined;
}

/** With the headings and the totals, a screen has at most 40 lines. */
const ENTRY_LINES = 22;
const BRIEF: Room = { asks: 2, concerns: 2, characters: 160 };
const FULL: Room = { asks: Infinity, concerns: Infinity, characters: 4000 };
const MOST_NAMED = 3;

interface Candidates {
  readonly heading: string;
  readonly count: number;
  /** How many entries it may take at each turn. */
  readonly share: number;
  entryAt(index: number): Entry | undefined;
}

/** The sections take turns, so that each shows something, however long the first one is. */
function fill(all: readonly Candidates[], lines: number): Entry[][] {
  const chosen = all.map((): Entry[] => []);
  for (let left = lines, hasGrown = true; hasGrown; ) {
    hasGrown = false;
    for (const [at, { share, entryAt }] of all.entries()) {
      const entries = chosen[at] ?? [];
      const turns = entries.length === 0 ? 1 : share;
      for (let turn = 0; turn < turns; turn++) {
        const entry = entryAt(entries.length);
        if (!entry || (entries.length > 0 && entry.notes.length >= left)) break;
        entries.push(entry);
        left -= entry.notes.length + 1;
        hasGrown = true;
      }
    }
  }
  return chosen;
}

function summaryOf({ counts }: Digest): string {
  const [needy, ready, active] = [counts["needs-you"], counts["to-review"], counts["at-work"]];
  const parts = [
    needy === 0 ? "Nothing needs you" : `${counted(needy, "run")} ${needy === 1 ? "needs" : "need"} you`,
    ready > 0 && `${counted(ready, "run")} to review`,
    active > 0 && `${counted(active, "run")} at work`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

/** Names a few of the runs that ended with nothing to hand over. Those with something to know come first. */
function endedRemark({ runs, counts }: Digest, names: ReadonlyMap<string, string>): string | false {
  const own = runs.filter(({ section, handedOver }) => section === "ended" && !handedOver);
  const isNotable = ({ concerns, outstanding }: DigestRun): boolean => concerns.length > 0 || outstanding !== undefined;
  const named = [...new Set([...own.filter(isNotable).slice(0, MOST_NAMED), ...own.slice(0, MOST_NAMED)])];
  const nameOf = (run: DigestRun): string =>
    `${names.get(run.project)}/${run.id} (${statusText(run)}${run.outstanding?.forced ? ", forced" : ""})`;
  const some = named.length > 0 ? `, such as ${named.slice(0, MOST_NAMED).map(nameOf).join(", ")}` : "";
  return counts.ended > 0 && `${counted(counts.ended, "run")} ended with nothing left to do${some}.`;
}

export function screenOf(digest: Digest, { since, full }: ScreenOptions): Screen {
  const { runs, counts, totals, problems, olderFailures } = digest;
  const [now, names] = [Date.parse(digest.until), projectNames(digest)];
  const ofRuns = (section: Section, heading: string, share: number): Candidates => {
    const own = runs.filter((run) => run.section === section);
    const entryAt = (index: number): Entry | undefined =>
      own[index] && entryOf(own[index], now, names, full ? FULL : BRIEF);
    return { heading, count: counts[section], share, entryAt };
  };
  const troubles = problems.map(
    ({ message, hint }): Entry => ({ title: message, notes: [{ type: "text", text: hint }] }),
  );
  const all: Candidates[] = [
    ofRuns("needs-you", "Needs you", 3),
    ofRuns("to-review", "To review", 1),
    ofRuns("at-work", "At work", 2),
    { heading: "Could not be read", count: troubles.length, share: 1, entryAt: (index: number) => troubles[index] },
  ].filter(({ count }) => count > 0);
  const chosen = fill(all, full ? Infinity : ENTRY_LINES);
  const command = `${PROGRAM} digest${since ? ` --since ${since}` : ""} --full`;
  const sections = all.map(({ heading, count }, at): ScreenSection => {
    const entries = chosen[at] ?? [];
    return { heading, entries, rest: count > entries.length ? { count: count - entries.length, command } : undefined };
  });
  const remarks = [
    endedRemark(digest, names),
    olderFailures > 0 && `${counted(olderFailures, "run")} failed before this period.`,
  ].filter((remark) => remark !== false);
  const period = `Totals for the last ${since ?? `${Math.round((now - Date.parse(digest.since)) / 3_600_000)}h`}`;
  const spent = `${counted(totals.runs, "run")} in ${counted(totals.projects, "project")}`;
  const amounts = `${totals.cost ? "" : "no cost reported, "}${totals.tokens ? "" : "0 tokens, "}${spentText(totals)}`;
  return {
    summary: summaryOf(digest),
    sections,
    remarks: remarks.map((remark, at) =>
      at === remarks.length - 1 ? `${remark} See all runs: ${PROGRAM} list --all` : remark,
    ),
    totals: totals.runs === 0 ? `${period}: no run was at work.` : `${period}: ${spent}, ${amounts}`,
  };
}
