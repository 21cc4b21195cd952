import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { delimiter, resolve } from "node:path";
import { type AgentChoice, type AgentDriver, type AgentLaunch, type Environment, readShell } from "@dogged/core";

const SHELL = "/bin/sh";

function isProgram(path: string): Promise<boolean> {
  return Promise.all([stat(path), access(path, constants.X_OK)]).then(
    ([entry]) => entry.isFile(),
    () => false,
  );
}

/** Whether `program` can be started: by its path from `cwd`, or from PATH. */
export async function canFind(program: string, env: Environment, cwd: string): Promise<boolean> {
  const directories = program.includes("/") ? [""] : (env.PATH?.split(delimiter) ?? []);
  const found = await Promise.all(directories.map((directory) => isProgram(resolve(cwd, directory, program))));
  return found.includes(true);
}

/** The `unavailable` of a driver that runs `program`, which the npm package `packageName` provides. */
export function needsProgram(program: string, packageName: string): AgentDriver["unavailable"] {
  return async ({ name, command = program }, env, cwd) => {
    if (await canFind(command, env, cwd)) return undefined;
    return {
      message: `The agent ${name} needs the program ${command}, which ${command.includes("/") ? "is not an executable file" : "is not on PATH"}.`,
      hint:
        command === program
          ? `npm install --global ${packageName}`
          : `Set the agent's command to the path of ${program} alone, and put arguments in args.`,
    };
  };
}

/** Asks the shell, which also knows its own keywords and built-in commands. */
function shellKnows(word: string, env: Environment, cwd: string): Promise<boolean> {
  return new Promise((settle) => {
    const options = { cwd, env: { PATH: env.PATH } };
    execFile(SHELL, ["-c", 'command -v -- "$1"', "sh", word], options, (error) => {
      // A code that is not an exit status means that the shell did not start, which says nothing of the word.
      settle(typeof error?.code !== "number");
    });
  });
}

/** The `unavailable` of a driver that runs the user's shell command, such as `example`. */
export function needsShellCommand(example: string): AgentDriver["unavailable"] {
  return async ({ name, command }, env, cwd) => {
    if (!command?.trim()) {
      return { message: `The agent ${name} has no command.`, hint: `Give it one, such as: ${example}` };
    }
    const [first] = readShell(command);
    const [word = ""] = first?.words ?? [];
    // Only a plain word is certain to be the name of what runs first, and a bracket makes it that of a new function.
    const isName = /^[\w./+-]+$/.test(word) && first?.operator !== "(";
    if (!isName || (await shellKnows(word, env, cwd))) return undefined;
    return {
      message: `The agent's command starts with ${word}, which was not found.`,
      hint: `Install it, or give its path. A relative path starts at ${cwd}.`,
    };
  };
}

/** Runs the agent's command with `sh`. Its `args` are added as words, never as shell text. */
export function shellCommand({ command = "", args = [] }: AgentChoice): Pick<AgentLaunch, "program" | "args"> {
  return {
    program: SHELL,
    args: args.length === 0 ? ["-c", command] : ["-c", `${command.trimEnd()} "$@"`, "sh", ...args],
  };
}
