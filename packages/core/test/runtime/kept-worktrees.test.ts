import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { projectPaths } from "../../src/index.js";
import { createWorld } from "./world.js";

describe.each([
  ["cancelled", (runtime) => runtime.command("r", { type: "cancel" })],
  ["removed", (runtime) => runtime.remove("r")],
])("a run that is %s", (_, end) => {
  it("names each worktree that holds a step's unmerged work, and no other", async () => {
    const world = await createWorld();
    const held = (name: string, work: string) => ({ sh: `${work}; mark ${name}; hold go`, isolate: true });
    const run = await world.start({ stages: [[held("a", "echo work > a.txt"), held("b", "true")]] });
    await Promise.all([world.marked("a"), world.marked("b")]);
    run.pause();
    await run.done;
    const folder = projectPaths(world.project).worktrees;
    const [withWork] = readdirSync(folder).sort();
    await end(world.runtime);
    expect(world.warnings).toEqual([`A step's work was not merged, so its worktree stays: ${join(folder, withWork)}`]);
  });
});
