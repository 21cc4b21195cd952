import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { allProjects, unstoppedRuns } from "../../src/index.js";
import { createWorld, HELD, isAlive, typed } from "./world.js";

async function interrupted() {
  const world = await createWorld();
  const owner = world.owner({ request: { stages: [[HELD]] } });
  const agent = await world.marked("starts");
  const listed = () => unstoppedRuns(world.runtime.host);
  expect(await listed()).toMatchObject([{ id: "r", hasRunner: true, workspace: world.root }]);
  await owner.kill();
  return { world, agent, listed };
}

it("lists a run from its start to its stop, with the names of its first variables and none of their values", async () => {
  const { world, listed } = await interrupted();
  expect(allProjects(world.home)).toEqual([world.project]);
  expect(await listed()).toMatchObject([{ id: "r", hasRunner: false, variables: expect.arrayContaining(["CONTROL"]) }]);
  expect(readFileSync(join(world.project.directory, "unstopped", "r"), "utf8")).not.toContain(world.control);
  const elsewhere = world.runtimeWith({ env: { PATH: world.env.PATH } });
  const { done } = await elsewhere.resume("r", { revivedBy: "test" });
  expect(await listed()).toMatchObject([{ hasRunner: true, variables: expect.arrayContaining(["CONTROL"]) }]);
  world.open("go");
  expect((await done).status).toBe("succeeded");
  expect(typed(await world.events(), "run.resumed")).toMatchObject([{ revivedBy: "test" }]);
  expect(await listed()).toEqual([]);
});

it("does not revive a run that a person has paused meanwhile", async () => {
  const { world, listed } = await interrupted();
  await world.runtime.command("r", { type: "pause" });
  expect((await world.resume(world.runtime, { revivedBy: "test" })).status).toBe("paused");
  expect([typed(await world.events(), "run.resumed"), await listed()]).toEqual([[], []]);
});

it("revives a run that SIGTERM paused, unless a person has paused it since", async () => {
  const { world, listed } = await interrupted();
  const terminate = () => world.runtime.command("r", { type: "pause", terminatedIn: "boot" });
  await terminate();
  expect(await listed()).toMatchObject([{ id: "r", hasRunner: false }]);
  const { done } = await world.runtime.resume("r", { revivedBy: "test" });
  await world.marked("starts", 2);
  await Promise.all([terminate(), done]);
  await world.runtime.command("r", { type: "pause" });
  expect((await world.resume(world.runtime, { revivedBy: "test" })).status).toBe("paused");
  expect([typed(await world.events(), "run.resumed").length, await listed()]).toEqual([1, []]);
});

it("stops an interrupted run without ending its agent, which a resume then adopts", async () => {
  const { world, agent, listed } = await interrupted();
  await world.runtime.operate("r", { interrupted: true }, async (_run, conclude) => conclude({ status: "blocked" }));
  expect([(await world.runtime.status("r")).status, isAlive(agent), await listed()]).toEqual(["blocked", true, []]);
  world.open("go");
  expect((await world.resume()).status).toBe("succeeded");
  expect(world.marks("starts")).toEqual([agent]);
});
