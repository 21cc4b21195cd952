// What the digest says of each run, before it is laid out as text or as Markdown.
import { basename } from "node:path";
import { concernLines, counted, dollars, formatDuration, oneLine, plainText, statusText } from "@dogged/core";
import { PROGRAM } from "@dogged/errors";
import { fromAnywhere } from "../views/projects.js";
import { caveatLines, evidenceText, sizeText } from "../views/work-text.js";
import type { Digest, DigestRun, Spent } from "./types.js";

export interface Note {
  readonly type: "text" | "warning" | "command";
  readonly text: string;
}

export interface Entry {
  /** Such as `shop/fix-1`. A problem has none. */
  readonly name?: string;
  readonly standing?: string;
  readonly title: string;
  readonly notes: readonly Note[];
}

/** How much is said of one run. */
export interface Room {
  readonly asks: number;
  readonly concerns: number;
  readonly characters: number;
}

const plainLine = (text: string, most: number): string => oneLine(plainText(text), most);
const note = (type: Note["type"], text: string | false | undefined): Note[] => (text ? [{ type, text }] : []);

export function spentText({ cost, estimated, partial, tokens, timeMs }: Spent): string {
  const parts = [cost && dollars(cost, estimated), tokens && counted(tokens, "token"), formatDuration(timeMs)];
  return [...parts, partial && "and more that could not be seen"].filter(Boolean).join(", ");
}

function askNotes({ project, id, asks = [] }: DigestRun, room: Room): Note[] {
  const rest = asks.length - room.asks;
  return [
    ...asks
      .slice(0, room.asks)
      .flatMap(({ question, command }) => [
        ...note("text", plainLine(question, room.characters)),
        ...command.split("\n").flatMap((line) => note("command", line)),
      ]),
    ...note("text", rest > 0 && `It asks ${rest} more: ${fromAnywhere(`${PROGRAM} status ${id}`, project)}`),
  ];
}

function workNotes(run: DigestRun, room: Room): Note[] {
  const { size, evidence, concerns, outstanding, pullRequests = [] } = run;
  const facts = [size && sizeText(size), evidenceText(evidence), spentText(run)].filter(Boolean).join("; ");
  return [
    ...note("text", plainLine(run.section === "needs-you" ? `Done so far: ${facts}` : facts, room.characters)),
    ...[...caveatLines(outstanding), ...concernLines(concerns, room.concerns)].flatMap((line) =>
      note("warning", plainLine(line, room.characters)),
    ),
    ...note("text", pullRequests.length > 0 && `Review it: ${pullRequests.slice(0, room.asks).join(" ")}`),
    ...note("command", outstanding?.command),
  ];
}

/** `names` has the name of each project. */
export function entryOf(run: DigestRun, now: number, names: ReadonlyMap<string, string>, room: Room): Entry {
  const { project, id, section, status, reason, progress, updatedAt, wakeAt } = run;
  const span = (ms: number): string => formatDuration(Math.max(1, Math.round(ms / 60_000)) * 60_000);
  const why = reason && (status === "failed" || status === "waiting") ? ` (${reason})` : "";
  const isAtWork = section === "at-work";
  const standing = [
    statusText({ ...run, status: status + why }),
    isAtWork ? wakeAt && `goes on in ${span(Date.parse(wakeAt) - now)}` : `${span(now - Date.parse(updatedAt))} ago`,
    progress && plainLine(progress, 50),
    isAtWork && spentText(run),
  ];
  const needs = [...askNotes(run, room), ...(run.outstanding?.work || run.pullRequests ? workNotes(run, room) : [])];
  return {
    name: `${names.get(project)}/${id}`,
    standing: standing.filter(Boolean).join(", "),
    title: plainLine(run.title, Math.floor(room.characters / 2)),
    notes: isAtWork ? [] : needs,
  };
}

/** Each project's folder name, or its whole path where two have the same. */
export function projectNames({ runs }: Digest): Map<string, string> {
  const roots = [...new Set(runs.map(({ project }) => project))];
  const isShared = (root: string): boolean =>
    roots.some((other) => other !== root && basename(other) === basename(root));
  return new Map(roots.map((root) => [root, plainLine(isShared(root) ? root : basename(root), 200)]));
}
