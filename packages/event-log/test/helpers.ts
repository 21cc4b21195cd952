import { join } from "node:path";
import { openLeases } from "@dogged/locks-and-leases";
import { scratchDirectory } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { openLog, readLog } from "../src/index.js";

export const schema = z.string();
export const scratchLog = () => join(scratchDirectory(onTestFinished), "log");
export const segmentFile = (directory, number) => join(directory, `${String(number).padStart(8, "0")}.jsonl`);
export const eventsOf = (entries) => entries.map((entry) => entry.event);

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export const entriesIn = (directory, options = {}) => collect(readLog(directory, { schema, ...options }));
export const eventsIn = async (directory, options = {}) => eventsOf(await entriesIn(directory, options));

/** The events that a read gives before it ends or fails. */
export async function salvage(directory, options = {}) {
  const events = [];
  try {
    for await (const { event } of readLog(directory, { schema, ...options })) events.push(event);
    return { events };
  } catch (error) {
    return { events, error };
  }
}

/** A real lease, taken from whoever has it. */
export const seize = (directory, disk) =>
  openLeases(`${directory}-leases`, { disk }).acquire("log", { replace: () => true });

/** One owner's life: open, append, close. */
export async function write(directory, events, options = {}) {
  const log = await openLog(directory, { schema, ...options });
  const entries = await Promise.all(events.map((event) => log.append(event)));
  await log.close();
  return entries;
}
