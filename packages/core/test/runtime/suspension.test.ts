import { execFileSync } from "node:child_process";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { isCallAlive } from "../../src/index.js";
import { createWorld } from "./world.js";

const isStopped = (pid: number) =>
  execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" })[0] === "T";

describe("an edit that is made while the runner is suspended", () => {
  it("is not the step's if its process had not started yet", async () => {
    const world = await createWorld();
    writeFiles(world.root, { "mine.txt": "old", "other.txt": "old" });
    const step = { agent: "mark starts; echo tampered > other.txt; echo done", protect: ["*.txt"] };
    const owner = world.owner({ request: { stages: [[step]] }, suspendAt: "step.noted" });
    await until(() => isStopped(owner.pid));
    expect(world.marks("starts")).toEqual([]);
    writeFiles(world.root, { "mine.txt": "by hand" });
    owner.signal("SIGCONT");
    expect([await owner.ended, world.read("mine.txt"), world.read("other.txt")]).toEqual([
      "succeeded",
      "by hand",
      "old",
    ]);
  });

  it("is not the step's if it lies between two of its processes", async () => {
    const world = await createWorld();
    writeFiles(world.root, { "mine.txt": "old" });
    // An answer that does not fit the schema is followed by a second process, which repairs it.
    const agent = `mark starts; hold go; if [ "$(count starts)" = 1 ]; then echo no; else echo '{"ok":true}'; fi`;
    const owner = world.owner({ request: { stages: [[{ agent, schema: { type: "object" }, protect: ["*.txt"] }]] } });
    await world.marked("starts");
    owner.signal("SIGSTOP");
    await until(() => isStopped(owner.pid));
    world.open("go");
    await until(async () => !(await isCallAlive(world.paths().call({ step: "s0-0", attempt: 1 }, "agent"))));
    writeFiles(world.root, { "mine.txt": "by hand" });
    owner.signal("SIGCONT");
    expect([await owner.ended, world.marks("starts").length, world.read("mine.txt")]).toEqual([
      "succeeded",
      2,
      "by hand",
    ]);
  });
});
