import { createHash } from "node:crypto";
import type { ListEntry } from "./format.js";

export type Entry = ListEntry & { id: string };

/** Two words of the title, and five characters of a hash of the title and of `more`. */
function idFrom(title: string, more: readonly string[] = []): string {
  const whole = [title, ...more].join(" ").normalize("NFKD").toLowerCase().replace(/\s+/g, " ");
  const words = whole
    .slice(0, Math.min(title.length, 100))
    .replace(/\p{M}/gu, "")
    .match(/[a-z\d]{3,}/g) ?? ["task"];
  const hash = createHash("sha256").update(whole).digest().readUInt32BE() % 36 ** 5;
  const start = words.filter((word) => !["the", "for", "and"].includes(word)).slice(0, 2);
  return [...start.map((word) => word.slice(0, 14)), hash.toString(36).padStart(5, "0")].join("-");
}

/** The first task with a title gets the plain id. Later ones differ by where they stand, or else by a number. */
export function giveIds(entries: readonly ListEntry[]): Entry[] {
  const taken = new Set(entries.map(({ id }) => id));
  const repeats = new Map<string, number>();
  const freeId = ({ title, section = [], parent }: ListEntry): string => {
    let id = idFrom(title);
    if (taken.has(id)) id = idFrom(title, ["in", ...section, parent?.title ?? ""]);
    const placed = id;
    while (taken.has(id)) {
      repeats.set(placed, (repeats.get(placed) ?? 1) + 1);
      id = `${placed}-${repeats.get(placed)}`;
    }
    taken.add(id);
    return id;
  };
  return entries.map((entry) =>
    entry.id === undefined ? Object.assign(entry, { id: freeId(entry) }) : (entry as Entry),
  );
}
