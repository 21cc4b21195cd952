import { projectPaths } from "@dogged/core";
import { freezeRules, openSnapshots } from "@dogged/workspace";
import { describe, expect, it } from "vitest";
import { createWorld, FIX } from "./support/world.js";

/** A project in which `script` has been run, and the snapshots around that. */
async function worldAfter(t, script: string) {
  const world = await createWorld(t);
  const { root, runtime } = world;
  const snapshots = openSnapshots({
    root,
    store: projectPaths(runtime.host.project).snapshots,
    rules: await freezeRules(root, { version: 2 }),
  });
  const { tree: before } = await snapshots.take();
  world.sh(script);
  return { world, earlierWork: { before, after: (await snapshots.take()).tree } };
}

describe.concurrent("a goal with earlier work", () => {
  it("takes its baseline without that work, and gives the agent the files with it", async (t) => {
    const { world, earlierWork } = await worldAfter(t, FIX);
    const view = await world.run("cp answer.txt seen.txt; claim", { earlierWork });
    expect(view).toMatchObject({ status: "succeeded", turns: 1, concerns: [] });
    expect(world.read("seen.txt")).toBe("42\n");
  });

  it("accepts claimed work that passes without starting an agent", async (t) => {
    const { world, earlierWork } = await worldAfter(t, FIX);
    const view = await world.run("touch started; claim", { earlierWork: { ...earlierWork, claimed: true } });
    expect([view.status, view.calls, world.read("answer.txt"), world.read("started")]).toEqual([
      "succeeded",
      0,
      "42\n",
      undefined,
    ]);
  });

  it("starts an agent on claimed work that fails, and keeps that work", async (t) => {
    const { world, earlierWork } = await worldAfter(t, "echo half > notes.txt");
    const view = await world.run(`${FIX}; claim`, { earlierWork: { ...earlierWork, claimed: true } });
    expect([view.status, view.calls, world.read("notes.txt")]).toEqual(["succeeded", 1, "half\n"]);
    expect(world.prompt(1)).toContain("expected 42");
  });

  it("does not accept earlier work that passes only as it has emptied the test", async (t) => {
    const { world, earlierWork } = await worldAfter(t, ": > test/answer.sh");
    const view = await world.run("claim", { earlierWork: { ...earlierWork, claimed: true }, limits: { maxTurns: 2 } });
    expect(view.status).not.toBe("succeeded");
  });
});
