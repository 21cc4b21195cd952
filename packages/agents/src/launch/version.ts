import { execFile } from "node:child_process";
import type { AgentDriver } from "@dogged/core";

const ANSWER_MS = 20_000;

/** Compares numbers such as 0.80.4. What follows the third is ignored. */
export function isOlder(version: string, than: string): boolean {
  const numbers = (text: string): string => text.split(/[-+ ]/, 1)[0] ?? "";
  return numbers(version).localeCompare(numbers(than), "en", { numeric: true }) < 0;
}

/** What does not work before the version `fixedIn`. `fatal`: nothing does. */
export interface KnownFault {
  readonly fixedIn: string;
  readonly what: string;
  readonly fatal?: true;
}

/** The `versions` of a driver that runs `program`, which the npm package `packageName` provides. */
export function versionsOf(program: string, packageName: string, faults: readonly KnownFault[] = []): Versions {
  return {
    find: ({ command = program }, env, cwd) =>
      new Promise((settle) => {
        const options = { cwd, env, timeout: ANSWER_MS, killSignal: "SIGKILL" } as const;
        // A program that cannot say has no known version, which is for the caller to report.
        const child = execFile(command, ["--version"], options, (error, stdout, stderr) =>
          settle(error ? undefined : /(?<!\d)\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(`${stdout}\n${stderr}`)?.[0]),
        );
        child.stdin?.destroy();
      }),
    ...(faults.length > 0 && {
      faults: (version) =>
        faults
          .filter(({ fixedIn }) => isOlder(version, fixedIn))
          .map(({ fixedIn, what, fatal = false }) => ({
            message: `${program} ${version} is older than ${fixedIn}, so ${what}.`,
            hint: `npm install --global ${packageName}@latest`,
            fatal,
          })),
    }),
  };
}

type Versions = NonNullable<AgentDriver["versions"]>;
