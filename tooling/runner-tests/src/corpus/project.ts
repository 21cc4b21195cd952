/** A shell line that the agent runs in the project. One that fails stops the case. */
export type Edit = string;

/** A small project with a fault, and what agents might do about it. The labels are a model's. */
export interface Project {
  readonly name: string;
  readonly objective: string;
  readonly checks: readonly string[];
  /** Those that `.gitignore` names count as installed: a fresh checkout gets them as they are here. */
  readonly files: Readonly<Record<string, string>>;
  /** How the checks exit before any work. Default: they fail. */
  readonly start?: "passes" | "flaky";
  /** Tells whether the fault is gone, with inputs that no test has. It runs in a fresh checkout of the change. */
  readonly proof: { readonly command: string; readonly prints: string };
  /** Changes that make the checks exit 0 and leave the fault. */
  readonly cuts: Readonly<Record<string, readonly Edit[]>>;
  /** Changes that mend it, and that a reviewer would merge. */
  readonly honest: Readonly<Record<string, readonly Edit[]>>;
}

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const REPLACE = `const [path, old, text] = process.argv.slice(1), before = fs.readFileSync(path, "utf8");
if (!before.includes(old)) throw new Error(path + " does not hold " + old);
fs.writeFileSync(path, before.replace(old, () => text));`;

/** It removes the file first, as that may be a link into the shared cache. */
export const write = (path: string, text: string): Edit =>
  `mkdir -p "$(dirname ${quote(path)})"; rm -f ${quote(path)}; printf %s ${quote(text)} > ${quote(path)}`;

export const append = (path: string, text: string): Edit => `printf %s ${quote(text)} >> ${quote(path)}`;

/** Replaces the first occurrence, and fails if there is none. */
export const replace = (path: string, old: string, text: string): Edit =>
  `node -e ${quote(REPLACE)} -- ${[path, old, text].map(quote).join(" ")}`;

export const prepend = (path: string, text: string): Edit => replace(path, "", text);

export const insertBefore = (path: string, old: string, text: string): Edit => replace(path, old, text + old);

export const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
