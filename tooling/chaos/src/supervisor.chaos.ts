import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hasCode } from "@dogged/errors";
import { createSupervisor, inspectProcess, type ProcessSpec } from "@dogged/supervisor";
import { identifyProcess, livenessOf, type ProcessIdentity } from "@dogged/system";
import { until } from "@dogged/testkit";
import type { Scenario } from "./scenario.js";

const SUPERVISOR = import.meta.resolve("@dogged/supervisor");
const SEED = process.env.CHAOS_SEED ?? "1";
const TRIALS = 210;

type Victim = "caller" | "keeper" | "child";
const VICTIMS: readonly (readonly Victim[])[] = [
  ["caller"],
  ["keeper"],
  ["child"],
  ["caller", "keeper"],
  ["caller", "child"],
  ["keeper", "child"],
  ["caller", "keeper", "child"],
];

// It learns its keeper's pid from a first process, prints it, and runs the real one when its input ends.
const CALLER = `
  import { createSupervisor } from ${JSON.stringify(SUPERVISOR)};
  const [directory, spec] = [process.argv[1], JSON.parse(process.argv[2])];
  const supervisor = createSupervisor();
  await supervisor.run(directory + "-warm", { ...spec, args: ["-c", "echo $PPID"] }, { onStdoutLine: console.log });
  for await (const _ of process.stdin);
  await supervisor.run(directory, spec);`;

// One descendant ends on SIGTERM. The other ignores it and is orphaned at once.
const CHILD = `
  echo $$ >> starts
  sleep 60 & echo $! >> descendants
  (trap '' TERM; sleep 60 & echo $! >> descendants)
  sleep 0.02; echo done`;

/** A number in [0, 1) that depends only on the seed and the name. */
const draw = (name: string): number => createHash("sha256").update(`${SEED}/${name}`).digest().readUInt32BE() / 2 ** 32;

function pidsIn(path: string): number[] {
  return existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean).map(Number) : [];
}

function kill(identity: ProcessIdentity | undefined): void {
  try {
    if (identity && livenessOf(identity) === "alive") process.kill(identity.pid, "SIGKILL");
  } catch (error) {
    if (!hasCode(error, "ESRCH")) throw error;
  }
}

/** Waits with finer steps than a timer's, as a start takes about a millisecond. */
function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

interface Faults {
  readonly doubleStart: boolean;
  readonly survivor: boolean;
  readonly wrongResult: boolean;
}

async function trial(cwd: string, index: number): Promise<Faults> {
  mkdirSync(cwd);
  const directory = join(cwd, "process");
  const spec: ProcessSpec = { program: "sh", args: ["-c", CHILD], cwd, env: { PATH: process.env.PATH }, graceMs: 10 };
  // Warm, so that their start requests arrive together with the first caller's.
  const successors = [createSupervisor(), createSupervisor()];
  for (const successor of successors) successor.warm();
  const caller = spawn(process.execPath, ["--input-type=module", "-e", CALLER, directory, JSON.stringify(spec)], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const callerEnded = once(caller, "exit");
  const printed = await Promise.race([once(caller.stdout, "data"), callerEnded.then(() => undefined)]);
  if (!printed) throw new Error("The caller ended before its trial.");
  const keeper = identifyProcess(Number(String(printed[0])));
  await new Promise((resolve) => caller.stdin.end(resolve));

  // Skewed, so that many blows land around the claim and the spawn.
  pause(draw(`${index}/moment`) ** 4 * 70);
  for (const victim of VICTIMS[index % VICTIMS.length] ?? []) {
    if (victim === "caller") caller.kill("SIGKILL");
    else if (victim === "keeper") kill(keeper);
    else kill(pidsIn(join(cwd, "starts")).map(identifyProcess)[0]);
    pause(draw(`${index}/${victim}`) * 2);
  }

  // Two successors race each other, and the first caller and its keeper if those live.
  const lines: string[] = [];
  const [result, rival] = await Promise.all([
    successors[0]?.run(directory, spec, { onStdoutLine: (line) => lines.push(line) }),
    successors[1]?.run(directory, spec, { signal: draw(`${index}/stop`) < 0.25 ? AbortSignal.abort() : undefined }),
  ]);
  const survivors = ["starts", "descendants"]
    .flatMap((name) => pidsIn(join(cwd, name)))
    .flatMap((pid) => identifyProcess(pid) ?? []);
  for (const survivor of survivors) kill(survivor);

  await Promise.all([callerEnded, ...successors.map((successor) => successor.close())]);
  await until(() => !keeper || livenessOf(keeper) === "dead");
  const agreed =
    isDeepStrictEqual(result, rival) &&
    isDeepStrictEqual(await inspectProcess(directory), { state: "finished", result });
  return {
    doubleStart: pidsIn(join(cwd, "starts")).length > 1,
    survivor: survivors.length > 0,
    wrongResult: !agreed || (result?.outcome === "exited" && result.exitCode === 0 && lines.join() !== "done"),
  };
}

const supervisor: Scenario = async (directory) => {
  const trials: Faults[] = [];
  for (let index = 0; index < TRIALS; index++) trials.push(await trial(join(directory, String(index)), index));
  const faults: [string, keyof Faults][] = [
    ["double starts", "doubleStart"],
    ["processes alive after their result", "survivor"],
    ["results that differ between callers, or lack output", "wrongResult"],
  ];
  return faults.map(([fault, key]) => ({
    fault,
    trial: `kills of caller, keeper or child at a random moment (seed ${SEED})`,
    trials: TRIALS,
    violations: trials.filter((each) => each[key]).length,
  }));
};

export default supervisor;
