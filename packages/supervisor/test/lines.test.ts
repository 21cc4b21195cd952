import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "@dogged/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { followLines, MAX_LINE_BYTES } from "../src/index.js";
import { LineReader } from "../src/lines.js";

const scratchFile = () => join(scratchDirectory(onTestFinished), "output");

async function linesOf(path: string, from?: number) {
  const lines: string[] = [];
  for await (const line of followLines(path, { signal: AbortSignal.abort(), from })) lines.push(line);
  return lines;
}

test("the lines are the same however the writes split them", async () => {
  const path = scratchFile();
  const line = fc.string({ unit: fc.constantFrom("a", " ", "é", "😀", "\u2028") });
  const property = fc.asyncProperty(
    fc.array(line),
    fc.constantFrom("\n", "\r\n"),
    fc.integer({ min: 1, max: 20 }),
    async (lines, lineBreak, step) => {
      const bytes = Buffer.from([...lines, "last"].join(lineBreak));
      writeFileSync(path, "");
      const reader = new LineReader(path);
      const read: string[] = [];
      for (let at = 0; at < bytes.length; at += step) {
        appendFileSync(path, bytes.subarray(at, at + step));
        read.push(...(reader.read() ?? []));
      }
      for await (const rest of reader.drain()) read.push(...rest);
      expect(read).toEqual([...lines, "last"]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("an overlong line is cut between characters, and the next line is whole", async () => {
  const path = scratchFile();
  writeFileSync(path, `${"a".repeat(MAX_LINE_BYTES - 1)}é${"b".repeat(1_000_000)}\nnext\n`);
  const lines = await linesOf(path);
  expect(lines.map((line) => [line.length, line.at(-1)])).toEqual([
    [MAX_LINE_BYTES - 1, "a"],
    [4, "t"],
  ]);
});

test("a viewer waits for the file, follows it, and gets the rest after an abort", async () => {
  const path = scratchFile();
  const controller = new AbortController();
  const lines = followLines(path, { signal: controller.signal });
  const first = lines.next();
  writeFileSync(path, "one\ntw");
  expect((await first).value).toBe("one");
  appendFileSync(path, "o\nthree");
  controller.abort();
  const rest = [await lines.next(), await lines.next(), await lines.next()];
  expect(rest.map((each) => each.value)).toEqual(["two", "three", undefined]);
});

test("a viewer can begin at a byte offset", async () => {
  const path = scratchFile();
  writeFileSync(path, "one\ntwo\n");
  expect(await linesOf(path, 4)).toEqual(["two"]);
  expect(await linesOf(path, 8)).toEqual([]);
});

test("a file that its writer truncates is read again from the start", async () => {
  const path = scratchFile();
  const controller = new AbortController();
  const lines = followLines(path, { signal: controller.signal });
  writeFileSync(path, "a long first line\n");
  await lines.next();
  writeFileSync(path, "short\n");
  controller.abort();
  expect((await lines.next()).value).toBe("short");
});
