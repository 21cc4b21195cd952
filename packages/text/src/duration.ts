const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
  ["ms", 1],
] as const;

const DURATION = new RegExp(`^${UNITS.map(([unit]) => `(?:(\\d{1,15}(?:\\.\\d{1,9})?)${unit} ?)?`).join("")}$`, "i");

/** Milliseconds in `90s`, `1.5h` or `1h30m`: units d, h, m, s and ms, largest first. A bare number is not a duration. */
export function parseDuration(text: string): number | undefined {
  const match = DURATION.exec(text.trim());
  if (!match?.[0]) return undefined;
  const ms = Math.round(UNITS.reduce((sum, [, size], index) => sum + Number(match[index + 1] ?? 0) * size, 0));
  return Number.isSafeInteger(ms) ? ms : undefined;
}

/** The two largest units, rounded down, in a form that `parseDuration` reads: `450ms`, `12s`, `1m30s`, `2h`. */
export function formatDuration(ms: number): string {
  const whole = Math.max(0, Math.floor(ms));
  if (whole === 0) return "0s";
  if (whole < 1000) return `${whole}ms`;
  if (whole < 10_000) return `${Math.floor(whole / 100) / 10}s`;
  const first = UNITS.findIndex(([, size]) => whole >= size);
  let left = whole;
  let text = "";
  for (const [unit, size] of UNITS.slice(first, Math.min(first + 2, UNITS.length - 1))) {
    if (left >= size) text += `${Math.floor(left / size)}${unit}`;
    left %= size;
  }
  return text;
}
