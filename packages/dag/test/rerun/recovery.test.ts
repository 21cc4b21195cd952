import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { startRerun, waitThroughRecoveries, withRecovery } from "../../src/index.js";
import { RerunLease } from "../../src/rerun/rerun-lease.js";
import { awaitFile } from "../project.js";
import { AGENT, DAILY, failedDaily, family } from "./family.js";

const FAILING = { nodes: { good: { call: "good" }, bad: { needs: ["good"], call: "fail" } } };
const codeOf = (settled) => settled.reason?.code ?? "started";

async function failed() {
  const it = await family();
  await it.run(FAILING);
  return it;
}

test("a parent has one child, cannot resume after it, and stays taken when the child is removed", async () => {
  const it = await failed();
  const results = await Promise.allSettled([1, 2, 3].map(() => it.rerun({}, { parent: "r" })));
  expect(results.map(codeOf).sort()).toEqual(["recovery-lease-held", "recovery-lease-held", "started"]);
  const [child] = (await it.ids()).filter((id) => id !== "r");
  const held = { code: "recovery-lease-held", message: expect.stringMatching(`${process.pid}.*${child}`) };
  await expect(it.rerun({ all: true }, { parent: "r" })).rejects.toMatchObject({
    ...held,
    hint: expect.stringContaining(`dogged rerun ${child}`),
  });
  await expect(it.resume()).rejects.toMatchObject(held);
  await it.runtime.remove(child);
  await expect(it.rerun({}, { parent: "r" })).rejects.toMatchObject(held);

  await it.runtime.remove("r");
  await it.run(FAILING);
  expect((await it.rerun()).lineage).toEqual(["r"]);
});

test("a plan takes no lease, and a rerun that is being staged keeps a resume out", async () => {
  const it = await failed();
  const recovery = new RerunLease(it.runtime.host, await it.runtime.state("r"));
  await it.plan();
  const { lease } = await recovery.tryAcquire();
  expect(lease.epoch).toBe(1);
  expect((await it.plan()).ok).toBe(true);
  await expect(it.resume()).rejects.toMatchObject({ code: "recovery-lease-held" });
  await lease.release();
  expect((await it.resume()).status).toBe("failed");
});

test("a parent that is at work is refused, and one that was superseded is not", async () => {
  const it = await family();
  const { done, pause } = await it.start({ nodes: { slow: { run: `echo > "$OUT/began"; ${awaitFile("go")}` } } });
  await until(() => it.readOut("began"));
  await expect(it.plan()).rejects.toMatchObject({ code: "run-busy" });
  await expect(it.rerun()).rejects.toMatchObject({ code: "run-busy" });
  pause();
  await done;
  await it.runtime.command("r", { type: "supersede" });
  writeFiles(it.out, { go: "" });
  expect((await it.rerun()).status).toBe("succeeded");
});

test("a request id gives the first result again, and is a conflict for any other request", async () => {
  const it = await failed();
  const start = (options, parent = "last") => startRerun(it.runtime, { parent, options, requestId: "k" });
  const handles = await Promise.all([start({}, "r"), start({ from: [], all: false }, "r")]);
  const views = await Promise.all(handles.map(({ done }) => done));
  expect(handles.map(({ replay }) => replay).sort()).toEqual([true, undefined]);
  expect(views[0]).toMatchObject({ id: views[1].id, status: "failed" });
  await expect(start({ all: true }, "r")).rejects.toMatchObject({ code: "request-id-conflict" });
  await expect(start({}, views[0].id)).rejects.toMatchObject({ code: "request-id-conflict" });

  const records = join(it.runtime.host.project.directory, "rerun-requests");
  for (const name of readdirSync(records)) writeFileSync(join(records, name), "{");
  await expect(start({}, "r")).rejects.toMatchObject({ code: "request-id-conflict" });
  expect(await it.ids()).toHaveLength(2);
});

test("`last` with a request id means the same parent each time, and a refused request leaves its id free", async () => {
  const it = await failed();
  await expect(it.rerun({}, { requestId: "k", id: "r" })).rejects.toMatchObject({ code: "run-exists" });
  const { id } = await it.rerun({}, { requestId: "k" });
  const again = await startRerun(it.runtime, { parent: "last", requestId: "k" });
  expect([again.replay, (await again.done).id]).toEqual([true, id]);
});

test("a plan whose files or workflow have changed is refused", async () => {
  const it = await failedDaily();
  it.write({ "src/a.txt": "nearly" });
  const stale = await it.plan();
  it.write({ "src/a.txt": "good" });
  await expect(it.rerun({}, { expect: stale.fingerprint })).rejects.toMatchObject({ code: "plan-changed" });
  const { fingerprint } = await it.plan();
  it.save({ nodes: { ...DAILY.nodes, review: { ...DAILY.nodes.review, prompt: "Look hard" } } });
  await expect(it.rerun({}, { expect: fingerprint })).rejects.toMatchObject({ code: "plan-changed" });
  it.save(DAILY);
  expect((await it.rerun({}, { expect: fingerprint })).status).toBe("succeeded");
});

test("an edit between staging and the first node stops the child, and its own rerun takes the edit in", async () => {
  const it = await failedDaily();
  const edit = ({ event }) => event?.type === "run.created" && it.write({ "src/b.txt": "mine" });
  const options = { from: ["implement"], rollback: true };
  const view = await (await startRerun(it.runtime, { parent: "r", options }, edit)).done;
  expect(view).toMatchObject({
    status: "failed",
    reason: "plan-changed",
    message: expect.stringContaining("src/b.txt"),
  });
  expect([it.started(), it.read("src/a.txt")]).toEqual([[], "bad\n"]);
  expect(await it.plan({ rollback: true })).toMatchObject({
    ok: true,
    reused: ["plan"],
    drift: [{ path: "src/b.txt" }],
    rollback: { restored: ["src/a.txt"], kept: ["src/b.txt"] },
  });
});

async function recovering(it, flow, request) {
  return withRecovery(it.runtime, await it.start(flow, { agentCmd: AGENT, ...request })).done;
}

test("`recover` gives a failed check back to the agent that wrote the code", async () => {
  const it = await family({ "docs/task.md": "", "src/a.txt": "" });
  it.scripts({
    implement: 'if grep -q checking "$OUT/implement.prompt"; then echo good; else echo bad; fi > src/a.txt',
    review: "echo 'VERDICT: approve'",
  });
  expect(await recovering(it, { ...DAILY, recover: 3 })).toMatchObject({ status: "succeeded", lineage: ["r"] });
  expect(it.started()).toEqual(["plan", "implement", "verify", "implement", "verify", "review"]);
  await expect(it.rerun({}, { parent: "r" })).rejects.toMatchObject({ code: "recovery-lease-held" });
});

test("`recover` stops at its count and at the budget, and never overrules a person", async () => {
  const counted = await family();
  const { done } = withRecovery(counted.runtime, await counted.start({ ...FAILING, recover: 2 }));
  const [driven, waited] = await Promise.all([done, waitThroughRecoveries(counted.runtime, "r")]);
  expect([driven.lineage.length, waited.id]).toEqual([2, driven.id]);
  expect(counted.calls).toEqual(["good", "bad", "bad", "bad"]);

  const limited = await family();
  limited.scripts({ ask: "echo no verdict" });
  await recovering(
    limited,
    { recover: 9, nodes: { ask: { prompt: "?", review: "code" } } },
    { limits: { maxCalls: 2 } },
  );
  expect([limited.started(), limited.warnings]).toEqual([["ask", "ask"], [expect.stringContaining("--max-calls")]]);

  const rejected = await family();
  await rejected.run({ recover: 1, nodes: { ask: { approval: "?" }, bad: { call: "fail" } } });
  await rejected.runtime.command("r", { type: "reject" });
  expect((await withRecovery(rejected.runtime, await rejected.runtime.resume("r")).done).id).toBe("r");
});

test("`recover` leaves a change outside writes to a person", async () => {
  const nodes = { stray: { run: "echo x > stray", writes: "*.ok" }, bad: { call: "fail" } };
  expect(await recovering(await family(), { recover: 1, nodes })).toMatchObject({ id: "r", status: "failed" });
});
