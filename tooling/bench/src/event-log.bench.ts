import { execFile } from "node:child_process";
import { closeSync, fdatasyncSync, openSync, readdirSync, readSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { openLog, readLog } from "@dogged/event-log";
import { z } from "zod";
import { compare, type Measurement } from "./benchmark.js";

const schema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), step: z.string(), at: z.number() }),
  z.object({
    type: z.literal("finished"),
    step: z.string(),
    at: z.number(),
    ok: z.boolean(),
    usage: z.object({ input: z.number(), output: z.number() }),
    summary: z.string(),
  }),
]);
type Event = z.infer<typeof schema>;

function eventAt(index: number): Event {
  const step = `step-${index >> 1}`;
  const at = 1_900_000_000_000 + index;
  if (index % 2 === 0) return { type: "started", step, at };
  const summary = `Changed ${index % 17} files and ran the tests again; ${index % 311} of them pass, and none is skipped.`;
  return { type: "finished", step, at, ok: true, usage: { input: index % 9000, output: index % 700 }, summary };
}

const perSecond = (count: number, ms: number): string => `${Math.round((count / ms) * 1000).toLocaleString("en")}/s`;

function ratio(work: string, ours: string, baseline: string, times: number, least: number): Measurement {
  return { work, ours, baseline, result: `${times.toFixed(2)}×`, target: `≥ ${least}×`, met: times >= least };
}

async function appending(directory: string, writers: number, least: number): Promise<Measurement> {
  const each = 100;
  const log = await openLog(join(directory, `append-${writers}`), { schema });
  const fd = openSync(join(directory, `bare-${writers}`), "a");
  const lines = Array.from({ length: each }, (_, index) => Buffer.from(`${JSON.stringify(eventAt(index))}\n`));
  const writer = async (): Promise<void> => {
    for (let index = 0; index < each; index++) await log.append(eventAt(index));
  };
  const { oursMs, baselineMs } = await compare(
    61,
    () => Promise.all(Array.from({ length: writers }, writer)),
    async () => {
      for (const line of lines) {
        writeSync(fd, line);
        fdatasyncSync(fd);
      }
    },
  );
  closeSync(fd);
  await log.close();
  return ratio(
    `durable append, ${writers} writer${writers > 1 ? "s" : ""}`,
    perSecond(each * writers, oursMs),
    `${perSecond(each, baselineMs)} (blocking write + fdatasync; sync latency ${Math.round((baselineMs / each) * 1000)} µs)`,
    (writers * baselineMs) / oursMs,
    least,
  );
}

/** Writes a log of at least `bytes`, and gives its one segment and the number of events. */
async function fill(directory: string, bytes: number): Promise<{ path: string; count: number }> {
  const log = await openLog(directory, { schema });
  const path = join(directory, readdirSync(directory).find((name) => name.endsWith(".jsonl")) ?? "");
  while (statSync(path).size < bytes) {
    const first = log.lastSeq;
    await Promise.all(Array.from({ length: 2000 }, (_, index) => log.append(eventAt(first + index))));
  }
  await log.close();
  return { path, count: log.lastSeq };
}

/** Blocking reads and `JSON.parse` of each line, with no check of any kind. The events are ASCII. */
function parseLines(path: string): number {
  const fd = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(64 * 1024);
  let last = 0;
  let rest = "";
  for (let length = readSync(fd, buffer); length > 0; length = readSync(fd, buffer)) {
    const lines = (rest + buffer.toString("utf8", 0, length)).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) last = JSON.parse(line).seq;
  }
  closeSync(fd);
  return last;
}

async function replay(directory: string): Promise<number> {
  let count = 0;
  for await (const _entry of readLog(directory, { schema })) count++;
  return count;
}

function expectCount(seen: number, count: number): void {
  if (seen !== count) throw new Error(`Read ${seen} of ${count} events.`);
}

async function replaying(directory: string): Promise<Measurement> {
  const { path, count } = await fill(directory, 10e6);
  const { oursMs, baselineMs } = await compare(
    21,
    async () => expectCount(await replay(directory), count),
    async () => expectCount(parseLines(path), count),
  );
  const baseline = `${perSecond(count, baselineMs)} (JSON.parse of the lines)`;
  return ratio("validated replay", perSecond(count, oursMs), baseline, baselineMs / oursMs, 0.6);
}

/** The peak resident memory, in MB, of a process that does nothing but replay a log of this size. */
async function peakMemory(directory: string, bytes: number): Promise<number> {
  const { count } = await fill(directory, bytes);
  const { stdout } = await promisify(execFile)(process.execPath, [fileURLToPath(import.meta.url), directory]);
  const { seen, peak } = JSON.parse(stdout);
  expectCount(seen, count);
  return Math.round(peak / 1e6);
}

async function memory(directory: string): Promise<Measurement> {
  const small = await peakMemory(join(directory, "small"), 100e6);
  const large = await peakMemory(join(directory, "large"), 1e9);
  return {
    work: "peak memory, replay of a 1 GB log",
    ours: `${large} MB`,
    baseline: `${small} MB (a 100 MB log)`,
    result: `${(large / small).toFixed(2)}×`,
    target: "flat (≤ 1.25×)",
    met: large / small <= 1.25,
  };
}

export default async function benchmark(directory: string): Promise<Measurement[]> {
  return [
    await appending(directory, 1, 0.7),
    await appending(directory, 64, 10),
    await replaying(join(directory, "replay")),
    await memory(directory),
  ];
}

// Run as a program, this file is the process whose memory is measured. The system's own high-water mark will not do:
// on Linux a child inherits its parent's.
if (process.argv[1] === fileURLToPath(import.meta.url)) {
  let peak = 0;
  const sample = (): void => {
    peak = Math.max(peak, process.memoryUsage.rss());
  };
  setInterval(sample, 5).unref();
  const seen = await replay(process.argv[2] ?? "");
  sample();
  console.log(JSON.stringify({ seen, peak }));
}
