import { expect, test } from "vitest";
import { growthWarner } from "../src/store/growth.js";

test("a run that adds much to the snapshot store is warned, with the file most to blame, and again at five times that", () => {
  const warnings: string[] = [];
  const grow = growthWarner("r", (text) => warnings.push(text));
  for (let turn = 1; turn <= 15; turn++) {
    grow("data/large.bin", 40e6);
    grow("small.txt", 1e6);
  }
  expect(warnings).toEqual([
    expect.stringContaining("122 MB of changed files to it, 120 MB of that as copies of data/large.bin. `dogged gc`"),
    expect.stringContaining("Run r has added 614 MB"),
  ]);
});
