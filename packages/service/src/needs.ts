// Which variables a run reads, as far as that can be seen before it runs.
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { type Environment, namedScripts, textReader } from "@dogged/core";
import { MAY_SAY_NO, runGit, withoutRepositoryVariables } from "@dogged/workspace";

const CHECKS = /^(hiddenC|c)hecks?$/;
const CHECK_FOLDERS = /^(checkDir|checkDirectory|directory)$/;
/** The input is searched as JSON, so a quote may have a backslash. Make has `$(NAME)` and `ifdef NAME`. */
const READS = /(?:\$[{(]?|ifn?def +|\b(?:env|environ|[gG]etenv)(?:(?:\.get)?[[(]\\?["']|\.))(\w+)/g;
/** Of shell scripts only the tests count, since a check reaches the others by name. */
const SHELL_TESTS = ["*test*.sh", "*test*.bash", "*spec*.sh"];
const SOURCE_TYPES =
  "js cjs mjs jsx ts cts mts tsx vue svelte py go rs rb php java kt kts gradle scala cs fs swift ex exs c cc cpp dart lua pl t bats".split(
    " ",
  );
const DEPENDENCIES = ["node_modules", "site-packages", "vendor"];

/** The commands that decide whether a run succeeds: its checks, and those of its `run` nodes. */
function commandsIn(value: unknown, decides: boolean): string[] {
  if (typeof value === "string") return decides ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  if ("kind" in value && value.kind === "run" && "spec" in value) return commandsIn(value.spec, true);
  return Object.entries(value).flatMap(([key, inner]) => commandsIn(inner, decides || CHECKS.test(key)));
}

/** The folders that checks may run in. */
function foldersIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === "string" && CHECK_FOLDERS.test(key) ? inner : foldersIn(inner),
  );
}

/**
 * Those of `names` that a source file quotes or expands, or that it names and also speaks of the environment. Any such file
 * may be a test, or be loaded by one.
 */
async function namedInSource(names: readonly string[], root: string, env: Environment): Promise<string[]> {
  if (names.length === 0 || !existsSync(root)) return [];
  const files = [
    ...SOURCE_TYPES.map((type) => `*.${type}`),
    ...SHELL_TESTS,
    ...DEPENDENCIES.map((name) => `:(exclude,glob)**/${name}/**`),
  ];
  const grep = async (...args: string[]): Promise<string> => {
    const search = [
      "grep",
      "--no-index",
      "--exclude-standard",
      "-IFz",
      "--no-color",
      "--no-line-number",
      "--no-column",
    ];
    return (
      await runGit(root, [...search, ...args, "--", ...files], withoutRepositoryVariables(env), MAY_SAY_NO)
    ).output.toString();
  };
  const readers = new Set((await grep("--files-with-matches", "--ignore-case", "env")).split("\0"));
  const forms = names.flatMap((name) => [name, `"${name}"`, `'${name}'`, `$${name}`, `\${${name}`]);
  const matches = await grep("--only-matching", "--word-regexp", ...forms.flatMap((form) => ["-e", form]));
  return matches.split("\n").flatMap((line) => {
    const [file = "", form = ""] = line.split("\0");
    const name = form.replace(/["'${]/g, "");
    return name !== form || readers.has(file) ? name : [];
  });
}

/** Those of `names` that a JSON value reads. */
export function variablesNamed(value: unknown, names: readonly string[]): string[] {
  const found = new Set([...JSON.stringify(value ?? null).matchAll(READS)].map(([, name]) => name));
  return names.filter((name) => found.has(name));
}

/**
 * Those of `names` that a run's input reads, or that its checks and commands may read in `root`. Without one, a check may
 * test less, and pass.
 */
export async function variablesRead(
  input: unknown,
  names: readonly string[],
  root: string,
  env: Environment,
): Promise<string[]> {
  const read = textReader(root);
  const commands = commandsIn(input, false);
  const scripts = [...new Set([".", ...foldersIn(input)])]
    .flatMap((folder) => namedScripts(commands, relative(root, resolve(root, folder)) || ".", root, read).reached)
    .map((path) => read(path));
  const found = new Set([...variablesNamed([input, scripts], names), ...(await namedInSource(names, root, env))]);
  return names.filter((name) => found.has(name));
}
