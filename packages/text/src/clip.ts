const MARK = "…";

function splitsPair(text: string, index: number): boolean {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

/** The start of `text` in at most `max` UTF-16 units, the mark of the cut included. Mask secrets first. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  if (max < MARK.length) return "";
  const end = max - MARK.length;
  return text.slice(0, splitsPair(text, end) ? end - 1 : end) + MARK;
}

/** The end of `text` in at most `max` UTF-16 units, the mark of the cut included. Mask secrets first. */
export function clipTail(text: string, max: number): string {
  if (text.length <= max) return text;
  if (max < MARK.length) return "";
  const start = text.length - max + MARK.length;
  return MARK + text.slice(splitsPair(text, start) ? start + 1 : start);
}
