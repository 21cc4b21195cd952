import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { createWorld } from "./world.js";

it.each([
  [1000, []],
  [1001, [expect.stringContaining("The protected link data leads to more than 1000 files")]],
])("warns once if a protected link leads to more files than are watched: %i", async (count, warnings) => {
  const world = await createWorld();
  const outside = join(world.scratch, "outside");
  writeFiles(outside, Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.txt`, ""])));
  symlinkSync(outside, join(world.root, "data"));
  const stage = [{ agent: "echo done", protect: ["data/0.txt"] }];
  expect((await (await world.start({ stages: [stage, stage] })).done).status).toBe("succeeded");
  expect(world.warnings).toEqual(warnings);
});
