/** Without a byte order mark, and with `\n` for each line ending. */
export const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Gives plain text the byte order mark and the line endings of `model`. */
export function inStyleOf(model: string, text: string): string {
  return (model.startsWith("\uFEFF") ? "\uFEFF" : "") + (model.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

/** Whether it was decoded from bytes that are no text. */
export const isBinary = (text: string | undefined): boolean => text?.includes("\0") === true;

export const lineAt = (text: string, position: number): number => text.slice(0, position).split("\n").length;

/** The first line of `after` that differs. */
export function firstChangedLine(before: string, after: string): number {
  const [old, now] = [plain(before).split("\n"), plain(after).split("\n")];
  const at = now.findIndex((line, index) => line !== old[index]);
  return at < 0 ? now.length : at + 1;
}

/** Whether `whole` has all of `part`, in that order. */
export function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const item of whole) if (item === part[found]) found++;
  return found === part.length;
}

export const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "m");

/** No formatter does this, so it is not taken for reformatting. */
export const onlyPadsEnd = (before: string, after: string): boolean =>
  before.endsWith("\n") && after.startsWith(before) && after.slice(before.length).trim() === "";
