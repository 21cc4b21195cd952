import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { identifyProcess, livenessOf, type ProcessIdentity } from "@dogged/system";
import { scratchDirectory, until } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { createSupervisor, type ProcessSpec, type SupervisorOptions } from "../src/index.js";
import { readLedger } from "../src/ledger.js";

const BUILT = new URL("../dist/index.js", import.meta.url).href;

export const isAlive = (identity: ProcessIdentity) => livenessOf(identity) === "alive";

export async function kill(...identities: ProcessIdentity[]) {
  for (const identity of identities) if (isAlive(identity)) process.kill(identity.pid, "SIGKILL");
  await until(() => !identities.some(isAlive));
}

export const neverStart = async (): Promise<ProcessSpec> => {
  throw new Error("The spec was asked for.");
};

/** Shell text that waits until the test calls `release`. */
export const HOLD = "until [ -e released ]; do sleep 0.02; done";

/** Shell text that starts `command` in a session of its own, and writes its pid to the file `name`. */
export const inOwnSession = (name: string, command: string, then = "") =>
  `"${process.execPath}" -e '
    const child = require("child_process").spawn("sh", ["-c", process.argv[1]], { detached: true, stdio: "ignore" });
    require("fs").writeFileSync("${name}", child.pid + "\\n"); ${then}' '${command}'`;

/** A scratch directory to run in. Every process that the test asks about is killed afterwards. */
export function rig() {
  const cwd = scratchDirectory(onTestFinished);
  const directory = join(cwd, "steps", "one");
  const met: ProcessIdentity[] = [];
  onTestFinished(() => kill(...met));

  const meet = (pid: number | undefined) => {
    const identity = pid && identifyProcess(pid);
    if (!identity) throw new Error(`Process ${pid} is not alive.`);
    met.push(identity);
    return identity;
  };
  const read = (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : "");
  const sh = (script: string, more: Partial<ProcessSpec> = {}): ProcessSpec => ({
    program: "sh",
    args: ["-c", script],
    cwd,
    env: { PATH: process.env.PATH },
    ...more,
  });

  return {
    cwd,
    directory,
    meet,
    read,
    sh,
    supervisor(options?: SupervisorOptions) {
      const supervisor = createSupervisor(options);
      onTestFinished(() => supervisor.close());
      return supervisor;
    },
    /** The live process whose pid a script wrote to the file `name`. */
    processIn: async (name: string) => meet(Number(await until(() => read(name).endsWith("\n") && read(name)))),
    keeper: async () =>
      meet((await until(() => readLedger(directory)?.started && readLedger(directory)?.header)).keeper.pid),
    seen: ({ pid }: ProcessIdentity) => until(() => readLedger(directory)?.seen.some((seen) => seen.pid === pid)),
    /** A caller in a process and group of its own. */
    caller(spec: ProcessSpec) {
      const code = `import { createSupervisor } from "${BUILT}";
        await createSupervisor().run(process.argv[1], JSON.parse(process.argv[2]));`;
      const args = ["--input-type=module", "-e", code, directory, JSON.stringify(spec)];
      const child = spawn(process.execPath, args, { detached: true });
      child.stdout.resume();
      child.stderr.resume();
      return { identity: meet(child.pid), closed: once(child, "close") };
    },
  };
}
