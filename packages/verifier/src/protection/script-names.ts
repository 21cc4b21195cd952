// Which entries of a table of scripts a check depends on.

const INSTALLS = ["install", "prepare"];
/** Commands that run scripts of other names. */
const ALSO_RUNS: ReadonlyMap<string, readonly string[]> = new Map([
  ["t", ["test"]],
  ["it", ["test", ...INSTALLS]],
  ["ci", INSTALLS],
  ["i", INSTALLS],
  ["install", INSTALLS],
]);

/** Also the parts of a word such as `npm:lint` or `env:test`. */
export function wordsOf(command: string): string[] {
  const words = command.match(/[\w*][\w:.*-]*/g) ?? [];
  return words.flatMap((word) => (word.includes(":") ? [word, word.slice(word.indexOf(":") + 1)] : [word]));
}

/** The scripts that `given` names, those that they name in turn, and the hooks of each, whether they exist or not. */
export function usedScripts(table: Readonly<Record<string, unknown>>, given: readonly string[]): Set<string> {
  const used = new Set<string>();
  const words = new Set(given);
  for (const word of words) {
    for (const other of ALSO_RUNS.get(word) ?? []) words.add(other);
    const start = word.includes("*") ? word.slice(0, word.indexOf("*")) : "";
    const names = start ? Object.keys(table).filter((name) => name.startsWith(start)) : [word];
    const hooks = names.flatMap((name) => ["", "pre", "post", "pre_", "post_"].map((hook) => hook + name));
    for (const name of hooks) {
      used.add(name);
      if (!Object.hasOwn(table, name)) continue;
      for (const inner of namesIn(table[name]))
        if (inner.includes("*") || Object.hasOwn(table, inner)) words.add(inner);
    }
  }
  return used;
}

/** In a plain command, only what follows a tool or a sign of reference can be the name of a script. */
function namesIn(script: unknown): string[] {
  if (typeof script !== "string") return wordsOf(JSON.stringify(script) ?? "");
  const calls = /\b(npm|pnpm|yarn|bun|turbo|nx|lerna|run|composer|task|poe|pdm|hatch|concurrently)\b|^@|^[\w:-]+$/;
  return script.split(/&&|\|\||;/).flatMap((part) => (calls.test(part.trim()) ? wordsOf(part) : []));
}
