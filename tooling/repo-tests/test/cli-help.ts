import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { DOGGED } from "./workspace.js";

const help = async (...args: string[]) =>
  (await promisify(execFile)(process.execPath, [DOGGED, ...args, "--help"])).stdout;

const commandsIn = (page: string) =>
  [...page.matchAll(/^ {2}([a-z][a-z-]+) /gm)].map(([, name]) => name).filter((name) => name !== "help");

/** A command's help, and then that of each of its subcommands. */
async function pagesOf(name: string) {
  const page = await help(name);
  const inner = commandsIn(page.split("\nExamples:\n")[0].split("\nCommands:\n")[1] ?? "");
  return [page, ...(await Promise.all(inner.map((subcommand) => help(name, subcommand))))];
}

/** Each command's flags, with those of its subcommands, and its examples, as its help gives them. */
export async function commandsInHelp() {
  const names = commandsIn(await help());
  const described = (await Promise.all(names.map(pagesOf))).map((pages) => {
    const [usage, examples = ""] = [pages.join("\n"), pages[0].split("\nExamples:\n")[1]];
    const flags = [...usage.matchAll(/^ {2}(-[\w-]+)(?:, (--[\w-]+))?/gm)].flatMap((match) =>
      match.slice(1).filter(Boolean),
    );
    return { flags, examples };
  });
  return new Map(names.map((name, at) => [name, described[at]]));
}
