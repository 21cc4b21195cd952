import type { LogEntry } from "@dogged/sdk";

/** Appends entries, and joins the pieces of an agent's text. */
export function joinEntries(earlier: readonly LogEntry[], more: readonly LogEntry[]): LogEntry[] {
  const entries = [...earlier];
  for (const entry of more) {
    const last = entries.at(-1);
    if (entry.type === "text" && last?.type === "text" && last.step === entry.step) {
      entries[entries.length - 1] = { ...last, text: last.text + entry.text };
    } else {
      entries.push(entry);
    }
  }
  return entries;
}
