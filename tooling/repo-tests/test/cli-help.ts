import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { DOGGED } from "./workspace.js";

const help = async (...args: string[]) =>
  (await promisify(execFile)(process.execPath, [DOGGED, ...args, "--help"])).stdout;

/** Each command's flags and examples, as its help gives them. */
export async function commandsInHelp() {
  const names = [...(await help()).matchAll(/^ {2}([a-z][a-z-]+) /gm)]
    .map(([, name]) => name)
    .filter((name) => name !== "help");
  const pages = await Promise.all(names.map((name) => help(name)));
  const described = pages.map((page) => {
    const [usage, examples = ""] = page.split("\nExamples:\n");
    const flags = [...usage.matchAll(/^ {2}(-[\w-]+)(?:, (--[\w-]+))?/gm)].flatMap((match) =>
      match.slice(1).filter(Boolean),
    );
    return { flags, examples };
  });
  return new Map(names.map((name, at) => [name, described[at]]));
}
