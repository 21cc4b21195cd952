import { grouped, type Line, type Rendering, styled } from "@dogged/core";
import { codeSpan, inline } from "../report/markdown-text.js";
import type { Entry, Note } from "./entries.js";
import { type Screen, type ScreenOptions, type ScreenSection, screenOf } from "./screen.js";
import type { Digest } from "./types.js";

const restText = (count: number): string => `and ${grouped(count)} more:`;

function noteLine({ type, text }: Note): Line {
  if (type === "warning") return ["    ", styled("yellow", "!"), ` ${text}`];
  return ["    ", styled(type === "command" ? "cyan" : undefined, text)];
}

function sectionLines({ heading, entries, rest }: ScreenSection): Line[] {
  const entryLines = ({ name, standing, title, notes }: Entry): Line[] => [
    name
      ? ["  ", styled("bold", name), `  ${title}  `, styled("dim", `(${standing})`)]
      : `  ${title.replace(/\s+/g, " ")}`,
    ...notes.map(noteLine),
  ];
  const more = rest ? [[styled("dim", `  ${restText(rest.count)} ${rest.command}`)]] : [];
  return ["", [styled("bold", heading)], ...entries.flatMap(entryLines), ...more];
}

/** It ends with the totals. */
function screenLines({ summary, sections, remarks, totals }: Screen): Line[] {
  return [[styled("bold", summary)], ...sections.flatMap(sectionLines), "", ...remarks, totals];
}

function sectionMarkdown({ heading, entries, rest }: ScreenSection): string {
  const noteItem = ({ type, text }: Note): string =>
    `  - ${type === "command" ? codeSpan(text) : `${type === "warning" ? "**Concern:** " : ""}${inline(text)}`}`;
  const items = entries.flatMap(({ name, standing = "", title, notes }) => [
    name ? `- **${inline(name)}** ${inline(title)} (${inline(standing)})` : `- ${inline(title)}`,
    ...notes.map(noteItem),
  ]);
  const more = rest ? [`- ${restText(rest.count)} ${codeSpan(rest.command)}`] : [];
  return `## ${heading}\n\n${[...items, ...more].join("\n")}`;
}

function screenMarkdown({ summary, sections, remarks, totals }: Screen): string {
  const closing = [...remarks, totals].map(inline);
  return ["# Dogged digest", summary, ...sections.map(sectionMarkdown), "---", ...closing].join("\n\n");
}

/** The digest for people: on one screen unless `full`, and as plain text unless `markdown`. */
export function renderDigest(
  digest: Digest,
  options: ScreenOptions & { readonly markdown?: boolean | undefined } = {},
): Rendering {
  const screen = screenOf(digest, options);
  return options.markdown ? screenMarkdown(screen) : screenLines(screen);
}
