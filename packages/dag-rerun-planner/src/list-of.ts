const MOST_SHOWN = 8;

// What JSON leaves as it is, but a terminal acts on: C1 controls and the marks that reorder text.
const UNPRINTABLE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** The first few names, quoted so that each stays on one line and prints as text. */
export function listOf(names: readonly string[]): string {
  const shown = names
    .slice(0, MOST_SHOWN)
    .map((name) => JSON.stringify(name))
    .join(", ")
    .replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return names.length > MOST_SHOWN ? `${shown} and ${names.length - MOST_SHOWN} more` : shown;
}
