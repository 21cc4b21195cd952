import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { isAtMark, markLog, openLog } from "../src/index.js";

test("a mark holds until the log is appended to or opened again", async () => {
  const directory = scratchDirectory(onTestFinished);
  const log = await openLog(directory, { schema: z.number() });
  const empty = markLog(directory);
  expect(isAtMark(directory, empty)).toBe(true);
  await log.append(1);
  await log.close();
  const closed = markLog(directory);
  expect([isAtMark(directory, empty), isAtMark(directory, closed)]).toEqual([false, true]);
  await (await openLog(directory, { schema: z.number() })).close();
  expect(isAtMark(directory, closed)).toBe(false);
});
