import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  appendJsonLine,
  ifPresent,
  readJsonLines,
  sleepUnlessAborted,
  stringifyOr,
  systemClock,
} from "../src/index.js";

test("a torn JSON line is passed over, and spoils neither neighbour", () => {
  const folder = mkdtempSync(join(tmpdir(), "dogged-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "lines.jsonl");
  expect(readJsonLines(file)).toEqual([]);
  appendJsonLine(file, { a: "one\ntwo" });
  appendFileSync(file, '\n{"b":');
  appendJsonLine(file, null, { flush: true });
  expect(readJsonLines(file)).toEqual([{ a: "one\ntwo" }, null]);
  expect(ifPresent(() => readFileSync(join(file, "below")))).toBeUndefined();
  expect(() => ifPresent(() => readFileSync(folder))).toThrow(/EISDIR/);
});

test.for([undefined, 1n])("a value without JSON text is refused with the caller's error: %s", (value) => {
  expect(() => stringifyOr(value, (problem) => new RangeError(problem))).toThrow(RangeError);
});

test("an abort ends a sleep quietly, and any other failure is reported", async () => {
  const cut = new AbortController();
  const sleep = sleepUnlessAborted(systemClock, 3_600_000, { signal: cut.signal });
  cut.abort();
  await expect(sleep).resolves.toBeUndefined();
  const broken = { ...systemClock, sleep: () => Promise.reject(new Error("broken")) };
  await expect(sleepUnlessAborted(broken, 1, { signal: new AbortController().signal })).rejects.toThrow("broken");
});
