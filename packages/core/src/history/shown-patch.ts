import { isUtf8 } from "node:buffer";
import { PROGRAM } from "@dogged/errors";
import { listed, MASK, type Redactor } from "@dogged/text";
import { pathsBetween, type Snapshots, type TreePair } from "@dogged/workspace";

/** A patch that may be shown to people and to agents. */
export interface ShownPatch {
  readonly patch: string;
  /** It is not the whole truth, says so in its first line, and is refused by `git apply` and `patch`. */
  readonly masked: boolean;
}

/** Of the files that a patch is made from. It is held in memory, and searched whole. */
const MOST_BYTES = 64 * 1024 * 1024;
/** Private keys in binary form have no text to know them by. */
const KEY_STORE = /\.(?:p12|pfx|jks|keystore|der|key|p8|pk8|gpg|kdbx)$/i;

const isText = (content: Buffer): boolean => isUtf8(content) && !content.subarray(0, 8000).includes(0);
const linesOf = (text: string): string[] => text.split("\n");

/** As a patch shows only some lines of a file, it is the whole file that tells which of them are secret. */
export function secretLinesIn(text: string, redact: Redactor): string[] {
  const masked = redact(text);
  if (masked === text) return [];
  const harmless = new Set(linesOf(masked));
  return linesOf(text).filter((line) => line.trim() !== "" && !harmless.has(line));
}

function maskLines(patch: string, secret: ReadonlySet<string>, redact: Redactor): string {
  const mask = (line: string): string => {
    // A hunk's heading repeats a line from above it, perhaps cut short.
    const [, position, heading] = /^(@@ [^@]+ @@) (.+)$/s.exec(line) ?? [];
    if (position && heading) return [...secret].some((text) => text.startsWith(heading)) ? position : line;
    const content = line.slice(1);
    if (!/^[-+ ]/.test(line) || !secret.has(content)) return line;
    const partly = redact(content);
    return line.charAt(0) + (partly === content ? MASK : partly);
  };
  return secret.size > 0 ? linesOf(patch).map(mask).join("\n") : patch;
}

function unappliable(patch: string, notes: readonly string[]): string {
  const head = [
    `This diff is masked, and cannot be applied. \`${PROGRAM} diff ID --raw\` gives the exact one.`,
    ...notes,
  ];
  const body = patch.replace(/^diff --git /gm, "diff --masked ").replace(/^@@ -/gm, "@@ masked -");
  return head.map((line) => `# ${line.replaceAll("\n", " ")}\n`).join("") + body;
}

/** The exact patch if it holds no secret and is not too large. `paths` default to all that differ. */
export async function shownPatch(
  snapshots: Snapshots,
  { before, after }: TreePair,
  redact: Redactor,
  paths?: readonly string[],
): Promise<ShownPatch> {
  const changed = paths ?? (await pathsBetween(snapshots, before, after));
  const large = new Set([
    ...(await snapshots.unstored(before, changed)),
    ...(await snapshots.unstored(after, changed)),
  ]);
  const [shown, withheld, secret]: [string[], string[], Set<string>] = [[], [], new Set()];
  let room = MOST_BYTES;
  for (const path of changed.filter((each) => !large.has(each))) {
    const sides = [await snapshots.read(before, path), await snapshots.read(after, path)].flatMap((side) => side ?? []);
    const bytes = sides.reduce((sum, side) => sum + side.length, 0);
    if (bytes > room) {
      large.add(path);
      continue;
    }
    room -= bytes;
    const isBinary = !sides.every(isText);
    // Without its NULs, text in UTF-16 reads as text.
    const texts = sides.map((side) => (isBinary ? side.toString("latin1").replaceAll("\0", "") : side.toString()));
    const lines = texts.flatMap((text) => secretLinesIn(text, redact));
    (isBinary && (lines.length > 0 || KEY_STORE.test(path)) ? withheld : shown).push(path);
    if (!isBinary) for (const line of lines) secret.add(line);
  }
  const exact = await snapshots.patch(before, after, { paths: shown });
  const patch = redact(maskLines(exact, secret, redact));
  const notes = [
    ...(withheld.length > 0 ? [`Left out, as they are binary and hold a secret: ${listed(withheld, 50)}`] : []),
    ...(large.size > 0 ? [`Left out, as they are too large: ${listed([...large], 50)}`] : []),
  ];
  const masked = patch !== exact || notes.length > 0;
  return { patch: masked ? redact(unappliable(patch, notes)) : exact, masked };
}
