// Writers and a follower in processes of their own, under SIGKILL and SIGSTOP. Run as a program, this file is one of them.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { hasCode } from "@dogged/errors";
import { type Cursor, followLog, openLog, readLog } from "@dogged/event-log";
import { openLeases } from "@dogged/locks-and-leases";
import { systemClock } from "@dogged/system";
import { until } from "@dogged/testkit";
import { z } from "zod";
import type { Scenario, Tally } from "./scenario.js";

const PROGRAM = fileURLToPath(import.meta.url);
const schema = z.object({ id: z.string(), padding: z.string() });

/** One short write to a pipe, so that a kill cannot leave half a line. */
const say = (line: string): void => void writeSync(1, `${line}\n`);

/** At each line of input: seizes the lease, opens the log, and appends from three loops until it is deposed. */
async function runWriter(directory: string): Promise<void> {
  let count = 0;
  let from: Cursor | undefined;
  say("idle");
  for await (const _order of createInterface({ input: process.stdin })) {
    const fence = await openLeases(join(directory, "leases")).acquire("log", { replace: () => true });
    say("seized");
    try {
      const log = await openLog(join(directory, "log"), { schema, fence, from });
      const loop = async (): Promise<never> => {
        for (;;) {
          const id = `${process.pid}.${count++}`;
          const entry = await log.append({ id, padding: "字".repeat(count % 16 === 0 ? 5000 : count % 50) });
          from = entry.cursor;
          say(`${entry.seq} ${id}`);
        }
      };
      await Promise.all([loop(), loop(), loop()]).finally(() => log.close());
    } catch (error) {
      if (!hasCode(error, "lease-lost")) throw error;
    }
    say("idle");
  }
}

async function runFollower(directory: string): Promise<void> {
  process.stdin.on("end", () => process.exit()).resume();
  for await (const { seq, event } of followLog(join(directory, "log"), { schema })) {
    if (!process.stdout.write(`${seq} ${event.id}\n`)) await once(process.stdout, "drain");
  }
}

interface Worker {
  readonly child: ChildProcess;
  readonly closed: Promise<unknown>;
  /** `<seq> <id>` of each entry that it was told about. */
  readonly entries: string[];
  state: string;
}

function start(role: "writer" | "follower", directory: string): Worker {
  const child = spawn(process.execPath, [PROGRAM, role, directory], { stdio: ["pipe", "pipe", "inherit"] });
  const worker: Worker = { child, closed: once(child, "close"), entries: [], state: "starting" };
  createInterface({ input: child.stdout }).on("line", (line) => {
    if (/^\d/.test(line)) worker.entries.push(line);
    else worker.state = line;
  });
  return worker;
}

async function waitFor({ child }: Worker, condition: () => boolean): Promise<void> {
  await until(() => condition() || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(`A worker exited with code ${child.exitCode}.`);
}

/** Each round, one writer takes over and is then killed, or stopped until its successor is somewhere in its takeover. */
async function strike(rounds: number, newWriter: () => Worker): Promise<void> {
  const idle = [newWriter(), newWriter(), newWriter()];
  let stopped: Worker | undefined;
  for (let round = 0; round <= rounds; round++) {
    const writer = idle.shift() ?? newWriter();
    await waitFor(writer, () => writer.state === "idle");
    const before = writer.entries.length;
    writer.state = "ordered";
    writer.child.stdin?.write("go\n");
    // These pauses synchronise nothing: they spread the blows over the steps of a takeover and of an append.
    await systemClock.sleep(Math.random() * 6);
    stopped?.child.kill("SIGCONT");
    if (stopped) idle.push(stopped);
    stopped = undefined;
    await waitFor(writer, () => writer.state !== "ordered");
    // Every third blow falls at once, which is often in the middle of the takeover.
    if (round % 3 !== 2 || round === rounds) await waitFor(writer, () => writer.entries.length > before);
    if (round % 2 === 0 || round === rounds) {
      writer.child.kill("SIGKILL");
      await writer.closed;
      idle.push(newWriter());
    } else {
      writer.child.kill("SIGSTOP");
      stopped = writer;
    }
  }
}

export function tallyLog(rounds: number, log: string[], acknowledged: string[], followed: string[]): Tally[] {
  const stored = new Set(log);
  const under = `under ${rounds} kills and suspensions of the log's owner`;
  return [
    {
      fault: "acknowledged events lost",
      trial: `appends ${under}`,
      trials: acknowledged.length,
      violations: acknowledged.filter((entry) => !stored.has(entry)).length,
    },
    {
      fault: "followed events missed, repeated or not in the log",
      trial: `events ${under}`,
      trials: log.length,
      violations: (followed.length > log.length ? followed : log).filter((_, at) => followed[at] !== log[at]).length,
    },
  ];
}

export async function runLogTrials(directory: string, rounds: number): Promise<Tally[]> {
  mkdirSync(join(directory, "log"), { recursive: true });
  const follower = start("follower", directory);
  const writers: Worker[] = [];
  const end = async (workers: Worker[]): Promise<void> => {
    for (const { child } of workers) child.kill("SIGKILL");
    await Promise.all(workers.map(({ closed }) => closed));
  };
  const log: string[] = [];
  try {
    await strike(rounds, () => {
      const writer = start("writer", directory);
      writers.push(writer);
      return writer;
    });
    await end(writers);
    for await (const { seq, event } of readLog(join(directory, "log"), { schema })) log.push(`${seq} ${event.id}`);
    await waitFor(follower, () => follower.entries.length >= log.length);
  } finally {
    await end([follower, ...writers]);
  }
  return tallyLog(
    rounds,
    log,
    writers.flatMap(({ entries }) => entries),
    follower.entries,
  );
}

const eventLog: Scenario = (directory) => runLogTrials(directory, 500);

export default eventLog;

const [, program, role, directory = ""] = process.argv;
if (program === PROGRAM) await (role === "writer" ? runWriter(directory) : runFollower(directory));
