import { plainText } from "@dogged/text";

/** The lines that one task printed. */
export interface Output {
  readonly stdout: string[];
  readonly stderr: string[];
}

/** No line that a runner's results depend on is longer, and patterns never see more. */
const LONGEST_LINE = 2000;

/** Lines by which a task runner shows what it puts before each line of a task. */
const PREFIXES: readonly (readonly [pattern: RegExp, prefix: string])[] = [
  [/^(\S+:) cache (?:miss|hit|bypass)\b.*/, "$1"], // turbo
  [/^(\S+ [\w:.-]+)\$ .*/, "$1:"], // pnpm
  [/^(\[[\w:.-]+\]) .* exited with code \w+$/, "$1"], // concurrently
  [/^([\w.-]+-\d+ +\|) .*/, "$1"], // docker compose
];

export function linesOf(text: string): string[] {
  return plainText(text.replace(/^\uFEFF/, ""))
    .split("\n")
    .map((line) => (line.startsWith("{") ? line : line.slice(0, LONGEST_LINE)));
}

/** The output without colours, and apart for each task where a task runner mixed them. */
export function outputsOf(stdout: string, stderr: string): Output[] {
  const whole = { stdout: linesOf(stdout), stderr: linesOf(stderr) };
  const tasks = new Map<string, Output>();
  for (const line of [...whole.stdout, ...whole.stderr]) {
    const known = PREFIXES.find(([pattern]) => pattern.test(line));
    if (known) tasks.set(line.replace(...known), { stdout: [], stderr: [] });
  }
  if (tasks.size === 0) return [whole];
  const rest: Output = { stdout: [], stderr: [] };
  for (const stream of ["stdout", "stderr"] as const) {
    for (const line of whole[stream]) {
      const prefixes = [/^\S+/, /^\S+ +\S+/].map((pattern) => pattern.exec(line)?.[0] ?? "");
      const prefix = prefixes.find((candidate) => tasks.has(candidate));
      (tasks.get(prefix ?? "") ?? rest)[stream].push(prefix ? line.slice(prefix.length + 1) : line);
    }
  }
  return [...tasks.values(), rest];
}
