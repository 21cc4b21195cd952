import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Clock, currentProcess, type Disk, type ProcessIdentity, systemDisk } from "@dogged/system";
import { fakeClock, scratchDirectory } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { type Attempt, openLeases } from "../src/index.js";

/** The real disk without the cost of syncs, for tests that cut no power. */
export const quickDisk: Disk = {
  ...systemDisk,
  open: async (path, mode) => ({ ...(await systemDisk.open(path, mode)), sync: async () => undefined }),
  syncDirectory: async () => undefined,
};

/** The same time, for a holder whose timers never fire. */
const asleep = (clock: Clock): Clock => ({ now: clock.now, sleep: fakeClock().sleep });

export function setUp() {
  const root = scratchDirectory(onTestFinished);
  const directory = join(root, "leases");
  const clock = fakeClock();
  const leases = openLeases(directory, { clock, disk: quickDisk });
  const sleepers = openLeases(directory, { clock: asleep(clock), disk: quickDisk });
  return { root, directory, clock, leases, sleepers, target: join(root, "target") };
}

export function won(attempt: Attempt) {
  if (!attempt.acquired) throw new Error(`Refused by ${JSON.stringify(attempt.holder)}`);
  return attempt;
}

/** The paths of the only key in `directory`. */
export function pathsIn(directory: string) {
  const only = (path: string, part = "") => join(path, readdirSync(path).find((name) => name.includes(part)) ?? "");
  const site = only(directory);
  const baton = only(site);
  return { site, baton, record: only(baton, "@") };
}

export function forgeOwner(directory: string, change: Partial<ProcessIdentity>) {
  const { record } = pathsIn(directory);
  const owner = { ...currentProcess(), ...change };
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, "utf8")), owner }));
}

/** A disk that holds up the first rename that `matches`, until `resume` is called. */
export function stallingDisk(matches: (to: string) => boolean, rename = quickDisk.rename) {
  const gate = { resume: (): void => undefined, arrive: (): void => undefined };
  const reached = new Promise<void>((resolve) => Object.assign(gate, { arrive: resolve }));
  const resumed = new Promise<void>((resolve) => Object.assign(gate, { resume: resolve }));
  let stalled = false;
  const disk: Disk = {
    ...quickDisk,
    async rename(from, to) {
      if (stalled || !matches(to)) return quickDisk.rename(from, to);
      stalled = true;
      gate.arrive();
      await resumed;
      return rename(from, to);
    },
  };
  return { disk, reached, resume: gate.resume };
}

const CHILD = `
  import { createInterface } from "node:readline";
  import { openLeases } from "${new URL("../dist/index.js", import.meta.url)}";
  const directory = process.argv[1];
  const leases = openLeases(directory);
  let lease;
  for await (const line of createInterface({ input: process.stdin })) {
    const value = await eval("(async () => {" + JSON.parse(line) + "})()").catch((error) => ({ error: error.code ?? error.stack }));
    console.log(JSON.stringify(value ?? null));
  }`;

/** A real process that runs function bodies, with `leases`, `directory` and a variable `lease` in scope. */
export function startProcess(directory: string) {
  const child = spawn(process.execPath, ["--input-type=module", "-e", CHILD, directory], {
    cwd: new URL("..", import.meta.url),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const kill = async () => {
    child.kill("SIGKILL");
    await exit;
  };
  onTestFinished(kill);
  const run = (body: string) => {
    child.stdin.write(`${JSON.stringify(body)}\n`);
    return next();
  };
  return { child, exit, kill, next, run };
}
