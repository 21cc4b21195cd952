export function segmentName(segment: number): string {
  return `${String(segment).padStart(8, "0")}.jsonl`;
}

/** The highest segment number among a folder's names, or 0. */
export function highestSegment(names: readonly string[]): number {
  return names.reduce((last, name) => (/^\d{8,}\.jsonl$/.test(name) ? Math.max(last, parseInt(name, 10)) : last), 0);
}
