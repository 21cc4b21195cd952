import { setTimeout } from "node:timers/promises";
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
  expect((await runtime.list()).runs[0].overview.actions).toContain("approve");
  await clock.advance(3_600_000);
  const [listed] = (await runtime.list()).runs;
  expect(listed).toMatchObject({ reason: "approval-expired", hint: "dogged resume r" });
  expect(listed.overview).toMatchObject({ approvals: [], expired: [{ node: "ok" }] });
  expect(listed.overview.actions).not.toContain("approve");
  await expect(runtime.command("r", { type: "approve" })).rejects.toMatchObject({ code: "approval-expired" });
  expect((await resume()).nodes.ok).toMatchObject({ status: "failed", reason: "expired" });
});

test("a run that has its answer and no runner does not ask for it again", async () => {
  const { run, runtime } = await project();
  await run({ nodes: { ok: { approval: "Ship?" } } });
  await runtime.command("r", { type: "approve" });
  expect(await runtime.status("r")).toMatchObject({
    message: expect.stringMatching(/^Approved/),
    hint: "dogged resume r",
  });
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

test("an item that awaits approval lets the next begin, while other nodes still work", async () => {
  const slow = () => until(() => calls.includes("fan/2/ship")).then(() => undefined);
  const { run, resume, runtime, calls } = await project({}, { work: { slow } });
  const nodes = { ...GATED.nodes, ok: { approval: "{{ item }}?", if: "item != 'c'" } };
  const waiting = await run({ nodes: { other: { call: "slow" }, fan: { each: [..."abc"], concurrency: 1, nodes } } });
  expect(waiting).toMatchObject({ status: "awaiting-approval", approvals: [{ node: "fan/0/ok" }, { message: "b?" }] });
  await runtime.command("r", { type: "approve", node: "fan/1/ok" });
  expect((await resume()).approvals).toMatchObject([{ node: "fan/0/ok" }]);
  expect(calls).toEqual(["other", "fan/2/ship", "fan/1/ship"]);
});

test("items that are approved together still work one at a time", async () => {
  const log: string[] = [];
  async function note({ id }) {
    log.push(`+${id}`);
    await setTimeout(5);
    log.push(`-${id}`);
  }
  const { run, resume, runtime } = await project({}, { work: { note } });
  const nodes = { ok: { approval: "Go?" }, a: { needs: "ok", call: "note" }, b: { needs: "a", call: "note" } };
  const { approvals } = await run({ nodes: { fan: { each: [0, 1], concurrency: 1, nodes } } });
  for (const { node } of approvals) await runtime.command("r", { type: "approve", node });
  expect((await resume()).status).toBe("succeeded");
  expect(log.join(" ").replaceAll("fan/", "")).toBe("+0/a -0/a +0/b -0/b +1/a -1/a +1/b -1/b");
});
