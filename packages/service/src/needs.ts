// Which variables a run reads, as far as that can be seen before it runs.
import { namedScripts, textReader } from "@dogged/core";

const CHECKS = /^(hiddenC|c)hecks?$/;
/** The input is searched as JSON, so a quote may have a backslash. */
const READS = /(?:\$\{?|\b(?:env|environ|[gG]etenv)(?:(?:\.get)?[[(]\\?["']|\.))(\w+)/g;

/** The commands that decide whether a run succeeds: its checks, and those of its `run` nodes. */
function commandsIn(value: unknown, decides: boolean): string[] {
  if (typeof value === "string") return decides ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  if ("kind" in value && value.kind === "run" && "spec" in value) return commandsIn(value.spec, true);
  return Object.entries(value).flatMap(([key, inner]) => commandsIn(inner, decides || CHECKS.test(key)));
}

/**
 * Those of `names` that a run's input reads, or a script in `root` that its checks and commands reach. Without one, a
 * check may test less, and pass.
 */
export function variablesRead(input: unknown, names: readonly string[], root: string): string[] {
  const read = textReader(root);
  const scripts = namedScripts(commandsIn(input, false), ".", root, read).reached.map((path) => read(path));
  const found = new Set([...JSON.stringify([input, scripts]).matchAll(READS)].map(([, name]) => name));
  return names.filter((name) => found.has(name));
}
