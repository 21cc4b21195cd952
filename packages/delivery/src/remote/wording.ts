// What Dogged writes on a forge. All outside text is masked first, and then made inert.
import {
  clip,
  counted,
  describeFinding,
  dollars,
  type Evidence,
  type Finding,
  formatDuration,
  type MadeBranch,
  section,
  totalTokens,
} from "@dogged/core";
import { type ForgeComment, inertMarkdown, inertText } from "@dogged/forge";

const MARK = "<!-- dogged ";
const MOST_ITEMS = 30;

/** An invisible line by which Dogged knows its own text again. */
export const markOf = (run: string, what: string): string => `${MARK}${run} ${what} -->`;

/** `user` is empty for a token that belongs to nobody. The user may also write by hand, so the name alone does not tell. */
export const isOwn = ({ author, body }: ForgeComment, user: string): boolean =>
  body.startsWith(MARK) && (user === "" || author === user);

export const isOfRun = (text: string, run: string): boolean => text.includes(`${MARK}${run} `);

type Mask = (text: string) => string;

function code(text: string): string {
  const line = inertText(clip(text, 200))
    .replace(/\s+/g, " ")
    .replace(/`+/g, "`")
    .replaceAll(MARK, "<!--\u200b dogged ");
  return line.includes("`") ? `\`\` ${line} \`\`` : `\`${line}\``;
}

function bullets(items: readonly string[]): string {
  const more = items.length > MOST_ITEMS ? [`and ${items.length - MOST_ITEMS} more`] : [];
  return [...items.slice(0, MOST_ITEMS), ...more].map((item) => `- ${item}`).join("\n");
}

const prose = (text: string | undefined, room: number, mask: Mask): string =>
  inertMarkdown(clip(mask(text ?? "").trim(), room));

function concernsPart(concerns: readonly Finding[], mask: Mask): string {
  const lines = concerns.map((concern) =>
    prose(
      describeFinding(concern)
        .replace(/\s+/g, " ")
        .replace(/^[`~]+/, ""),
      500,
      mask,
    ),
  );
  return section("Concerns", lines.length > 0 && `Look at these before you merge.\n\n${bullets(lines)}`);
}

function evidencePart({ checks, fixedTests, newTests }: Evidence, mask: Mask): string {
  const list = (title: string, items: readonly string[]): string | false =>
    items.length > 0 && `${title}\n\n${bullets(items.map((item) => code(mask(item))))}`;
  return section(
    "Evidence",
    list("Dogged ran these checks itself, and they pass:", checks) ||
      "No check that can be named here has passed on this work.",
    list("These tests went from red to green:", fixedTests),
    list("These tests are new:", newTests),
  );
}

export interface PullRequestFacts extends MadeBranch {
  readonly run: string;
  /** Lines of `git diff --numstat`. */
  readonly files: readonly string[];
  /** Of the whole run. Absent if the pull request holds only a part of it. */
  readonly spent?: { readonly calls: number; readonly timeMs: number } | undefined;
}

export function pullRequestText(facts: PullRequestFacts, mask: Mask): string {
  const { usage, spent, closes = [] } = facts;
  const files = facts.files.map((line) => {
    const [added, removed, ...path] = line.split("\t");
    return `${code(mask(path.join("\t")))} (${added === "-" ? "binary" : `+${added} −${removed}`})`;
  });
  const cost = [
    usage.cost === undefined ? "The agent reported no cost" : dollars(usage.cost, usage.estimated),
    counted(totalTokens(usage), "token"),
    ...(spent ? [counted(spent.calls, "agent call"), `${formatDuration(spent.timeMs)} of work`] : []),
  ];
  const parts = [
    concernsPart(facts.concerns, mask),
    section("What changed", prose(facts.summary, 12_000, mask), bullets(files)),
    section("What was asked for", prose(facts.reason, 6000, mask)),
    evidencePart(facts.evidence, mask),
    section("Cost", `${cost.join(", ")}. The run is ${code(facts.run)}.`),
    closes.map((number) => `Closes #${number}`).join("\n"),
  ];
  return parts.filter(Boolean).join("\n\n");
}

export interface RoundFacts {
  readonly number: number;
  /** Absent if the round changed nothing. */
  readonly commit?: string | undefined;
  /** What it answers, in Dogged's own words. */
  readonly answers: string;
  readonly summary?: string | undefined;
  readonly evidence: Evidence;
  readonly concerns: readonly Finding[];
}

export function replyText({ number, commit, answers, summary, evidence, concerns }: RoundFacts, mask: Mask): string {
  const result = commit ? `pushed as ${commit}` : "which changed no file";
  const parts = [
    prose(`Round ${number}, ${result}, answers ${answers}.`, 2000, mask),
    concernsPart(concerns, mask),
    section("What the agent says", prose(summary, 12_000, mask)),
    evidencePart(evidence, mask),
  ];
  return parts.filter(Boolean).join("\n\n");
}
