import { clip, isSecret, MASK, plainText, type Redactor } from "@dogged/text";

const LONGEST_VALUE = 80;
const LONGEST_TITLE = 240;

function argumentText(name: string, value: string, redact: Redactor): string {
  // A secret that is too short to be masked wherever it occurs can still be left out here.
  if (isSecret(name, value.padEnd(8, "x"))) return `${name}=${MASK}`;
  const shown = clip(redact(plainText(value)).replace(/\s+/g, " ").trim(), LONGEST_VALUE);
  return `${name}=${shown.includes(" ") ? `"${shown}"` : shown}`;
}

/** What a run is for, on one line: its kind's title, then its arguments. Every list, page and notice shows this. */
export function titleWith(title: string, args: Readonly<Record<string, string>> | undefined, redact: Redactor): string {
  const given = Object.entries(args ?? {}).filter(([, value]) => value.trim() !== "");
  if (given.length === 0) return title;
  return clip([title, ...given.map(([name, value]) => argumentText(name, value, redact))].join(" "), LONGEST_TITLE);
}
