import { writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { awaitFile, project } from "./project.js";

test("a change outside writes fails the node: it stays in the shared tree, and is not merged from a worktree", async () => {
  const { run, read } = await project();
  const stray = (name) => ({ run: `echo x > ${name}.ok; echo x > ${name}.stray`, writes: "*.ok" });
  const { nodes } = await run({ nodes: { a: stray("a"), b: { ...stray("b"), isolate: true } } });
  expect(nodes.a).toMatchObject({
    reason: "outside-writes",
    message: expect.stringContaining("a.stray"),
    changed: ["a.ok", "a.stray"],
  });
  expect(nodes.b).toMatchObject({ reason: "outside-writes", message: expect.stringContaining("b.stray") });
  expect([read("a.stray"), read("b.stray"), read("b.ok"), nodes.b.changed]).toEqual([
    "x\n",
    undefined,
    undefined,
    undefined,
  ]);
});

test("an agent that may only read fails if it writes, but is not blamed for a command beside it", async () => {
  const look = { prompt: "x", role: "planner" };
  const alone = await (await project()).run({ nodes: { look } }, { agentCmd: "echo x > a; echo $ACCESS" });
  expect(alone.nodes.look).toMatchObject({ reason: "outside-writes", output: "read-only", changed: ["a"] });
  const build = { run: `${awaitFile("looking")}; echo x > a; touch "$OUT/built"` };
  const agentCmd = `touch "$OUT/looking"; ${awaitFile("built")}; echo seen`;
  const beside = await (await project()).run({ nodes: { look, build } }, { agentCmd });
  expect([beside.status, beside.nodes.look.changed, beside.nodes.build.changed]).toEqual([
    "succeeded",
    undefined,
    ["a"],
  ]);
});

test("isolated writers run at once, with their set-up, and a dependant sees all their work", async () => {
  const { run, read } = await project({ ".gitignore": ".env\nready\n", ".env": "key" });
  const meet = `touch "$OUT/$ME"; ${awaitFile("a")}; ${awaitFile("b")}; cat .env ready > $ME.txt`;
  const isolate = { setup: "printf ! > ready", copy: ".env" };
  const fan = { each: ["a", "b"], isolate, do: { run: meet, env: { ME: "{{ item }}" }, writes: "{{ item }}.txt" } };
  const view = await run({ nodes: { fan, join: { needs: "fan", isolate: true, run: "cat a.txt b.txt > both.txt" } } });
  expect([view.status, read("both.txt"), read("ready")]).toEqual(["succeeded", "key!key!", undefined]);
  expect(view.nodes.fan.changed.toSorted()).toEqual(["a.txt", "b.txt"]);
});

test("a conflict keeps both sides and asks for a person, and the node is done once it is settled", async () => {
  const { run, resume, read, root, out } = await project();
  const mine = { isolate: true, run: `echo node > f; echo user > '${root}/f'; echo x >> '${out}/runs'` };
  const blocked = await run({ nodes: { mine, after: { needs: "mine", run: "cat f $OUT/runs" } } });
  expect(blocked).toMatchObject({
    status: "blocked",
    reason: "merge-conflict",
    nodes: { after: { status: "pending" } },
  });
  expect([read("f"), blocked.message]).toEqual(["user\n", expect.stringMatching(/its version is \//)]);
  writeFiles(root, { f: "both\n" });
  expect((await resume()).nodes.after.output).toBe("both\nx");
});

test("an ignored file that a node declares is part of its snapshots", async () => {
  const { run } = await project({ ".gitignore": "dist\ntmp\n" });
  const view = await run({ nodes: { a: { run: "mkdir dist tmp; touch dist/a tmp/b", writes: "dist/**" } } });
  expect(view.nodes.a).toMatchObject({ status: "succeeded", changed: ["dist/a"] });
});

test("a value too large for a variable fails the node by name", async () => {
  const nodes = {
    a: { call: "x".repeat(140_000) },
    b: { needs: "a", run: "true", env: { BIG: "{{ nodes.a.output }}" } },
  };
  expect((await (await project()).run({ nodes })).nodes.b.message).toBe("The variable BIG is over 128 KB.");
});

describe("no further try passes over a change outside writes", () => {
  const stray = { run: "echo x > stray", writes: "*.ok" };
  test.each([
    ["retry", { a: { ...stray, retry: 1 } }],
    ["retry of a command that also fails", { a: { ...stray, run: "echo x > stray; test $DOGGED_TRY = 2", retry: 1 } }],
    ["retry of a reader", { a: { ...stray, writes: [], retry: 1 } }],
    ["repeat, beside another failure", { a: { repeat: 2, nodes: { first: { call: "once" }, stray } } }],
    [
      "retry of each",
      { a: { each: [0, 1], retry: 1, nodes: { first: { call: "once" }, stray: { ...stray, if: "item" } } } },
    ],
  ])("%s", async (_, nodes) => {
    let calls = 0;
    const once = () => (calls++ === 0 ? { status: "failed", reason: "no", message: "Not yet." } : undefined);
    const view = await (await project({}, { work: { once } })).run({ nodes });
    expect(view.status).toBe("failed");
    expect(view.nodes.a).toMatchObject({ status: "failed", changed: ["stray"] });
  });
});
