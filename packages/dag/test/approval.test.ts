import { fakeClock, until, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { project, statuses } from "./project.js";

const GATED = { nodes: { ok: { approval: "Ship?" }, ship: { needs: "ok", call: "{{ nodes.ok.output }}" } } };

test("an approval is asked again if the files have changed since they were shown", async () => {
  const { run, resume, runtime, root, calls } = await project({ a: "1" });
  await run(GATED);
  writeFiles(root, { a: "2" });
  await runtime.command("r", { type: "approve" });
  expect(await resume()).toMatchObject({
    status: "awaiting-approval",
    message: expect.stringMatching(/files have changed/),
  });
  expect(calls).toEqual([]);
  await runtime.command("r", { type: "approve", comment: "Go." });
  expect((await resume()).nodes.ship.output).toBe("Go.");
});

test("a rejection fails the node, and a resume asks anew", async () => {
  const { run, resume, runtime } = await project();
  await run(GATED);
  await runtime.command("r", { type: "reject", comment: "Not today." });
  expect((await resume()).nodes).toMatchObject({
    ok: { reason: "rejected", message: "Rejected: Not today." },
    ship: { status: "skipped" },
  });
  expect((await resume()).status).toBe("awaiting-approval");
});

test("an approval that has expired cannot be given", async () => {
  const clock = fakeClock();
  const { run, resume, runtime } = await project({}, { clock });
  await run({ nodes: { ok: { approval: "Ship?", expires: "1h" } } });
  await clock.advance(3_600_000);
  await expect(runtime.command("r", { type: "approve" })).rejects.toMatchObject({ code: "approval-expired" });
  expect((await resume()).nodes.ok).toMatchObject({ status: "failed", reason: "expired" });
});

test("an approval given while other nodes work takes effect at once", async () => {
  const slow = () => until(() => calls.includes("ship")).then(() => undefined);
  const { start, runtime, calls } = await project({}, { work: { slow } });
  const { done } = await start({ nodes: { ...GATED.nodes, other: { call: "slow" } } });
  await until(async () => (await runtime.status("r")).approvals);
  await runtime.command("r", { type: "approve" });
  expect((await done).status).toBe("succeeded");
});

test("the run stops with a request for the files as a writer beside it left them", async () => {
  const { run, resume, runtime } = await project();
  await run({
    nodes: { ...GATED.nodes, first: { call: "x" }, write: { needs: "first", run: "echo x > a", writes: "a" } },
  });
  await runtime.command("r", { type: "approve" });
  expect((await resume()).status).toBe("succeeded");
});

test("cancelling a run that waits withdraws its request", async () => {
  const { run, runtime } = await project();
  await run(GATED);
  await runtime.command("r", { type: "cancel" });
  const view = await runtime.status("r");
  expect([statuses(view), view.approvals]).toEqual([{ ok: "cancelled", ship: "skipped" }, undefined]);
});

test("an item that awaits approval keeps its place in the concurrency of its group", async () => {
  const { run, resume, runtime } = await project();
  const waiting = await run({ nodes: { fan: { each: ["a", "b"], concurrency: 1, do: { approval: "{{ item }}?" } } } });
  expect(waiting).toMatchObject({ status: "awaiting-approval", approvals: [{ node: "fan/0" }] });
  await runtime.command("r", { type: "approve" });
  expect((await resume()).approvals).toMatchObject([{ node: "fan/1", message: "b?" }]);
});
