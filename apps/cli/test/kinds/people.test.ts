import { describe, expect, test } from "vitest";
import { hold, type Project } from "../harness.js";
import { committed, crash } from "./runs.js";

const SHIP = 'echo shipped >> "$STAGE/shipped"';
const INNER = {
  "../stage/ship.json": JSON.stringify({ nodes: { ok: { approval: "Ship?" }, ship: { needs: "ok", run: SHIP } } }),
  "../stage/ship.mjs": `export default async (ctx) => {
    if ((await ctx.approval("Ship?")).approved) await ctx.run(${JSON.stringify(SHIP)});
  };`,
};

function workflow(p: Project, nodes: object) {
  p.write({ ...INNER, "../stage/flow.json": JSON.stringify({ nodes }) });
  return ["run", "../stage/flow.json", "--id", "r"];
}

function file(p: Project, name: string) {
  p.write(INNER);
  return ["run", `../stage/${name}`, "--id", "r"];
}

/** Gives the run once the runner that the answer starts has stopped. */
async function answer(p: Project, ...args: string[]) {
  expect((await p.json(...args)).error).toBeUndefined();
  return p.json("wait", "r");
}

async function send(p: Project, node: string, text: string) {
  return p.json("send", "r", text, "--node", node);
}

describe.concurrent.each([
  { kind: "workflow", node: "ok", args: (p: Project) => file(p, "ship.json") },
  { kind: "script", node: "approval-1", args: (p: Project) => file(p, "ship.mjs") },
  { kind: "workflow in a workflow", node: "a/ok", args: (p: Project) => workflow(p, { a: { workflow: "ship.json" } }) },
  {
    kind: "script in a workflow",
    node: "a/approval-1",
    args: (p: Project) => workflow(p, { a: { workflow: "ship.mjs" } }),
  },
])("an approval in a $kind", ({ node, args }) => {
  test("is shown in one shape, and asked again if the files have changed", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const first = await p.json(...args(p));
    expect(first).toMatchObject({ status: "awaiting-approval", reason: "approval" });
    expect(first.hint).toContain(`dogged approve r ${node}`);
    const run = node === "a/approval-1" ? expect.stringMatching(/^r\+/) : undefined;
    expect(first.approvals).toEqual([
      { node, run, message: "Ship?", status: "pending", tree: expect.any(String), requestedAt: expect.any(Number) },
    ]);

    p.write({ "code.txt": "slipped in\n" });
    const second = await answer(p, "approve", "r", node);
    expect(second.approvals).toMatchObject([
      { node, message: "The files have changed since this was approved. Ship?" },
    ]);
    expect(p.lines("shipped")).toEqual([]);
    expect(await answer(p, "approve", "r")).toMatchObject({ status: "succeeded" });
    expect(p.lines("shipped")).toHaveLength(1);
  });

  test("is withdrawn when the run is cancelled", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await p.run(args(p));
    expect((await p.json("cancel", "r")).approvals ?? []).toEqual([]);
  });
});

describe.concurrent("an item that waits for a person", () => {
  /** An item named `ask…` needs to hear "blue". The item `slow` holds. */
  const agent = `prompt=$(cat); echo "$ITEM" >> "$STAGE/turns"
    case "$ITEM" in slow) ${hold()};; ask*) echo "$prompt" | grep -q blue || { echo "GOAL: blocked: Which colour?"; exit; };; esac
    touch "$ITEM"; echo "GOAL: complete"`;
  const goals = (p: Project, each: string[]) => {
    const goal = { goal: "Make {{ item }}", check: 'test -e "$ITEM"', env: { ITEM: "{{ item }}" } };
    return [...workflow(p, { fan: { each, concurrency: 1, do: goal } }), "--agent-cmd", agent];
  };
  const statuses = ({ nodes }) => Object.keys(nodes).map((id) => nodes[id].status);

  test("shows as blocked while the others go on, and is answered by its node's id", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const view = await p.json(...goals(p, ["a", "ask1", "ask2", "b"]));
    expect(statuses(view)).toEqual(["blocked", "succeeded", "blocked", "blocked", "succeeded"]);
    expect(view).toMatchObject({
      status: "blocked",
      hint: 'dogged send r "…" --node fan/1',
      questions: [{ node: "fan/1", body: expect.stringContaining("Which colour?") }, { node: "fan/2" }],
    });
    expect((await p.json("send", "r", "blue")).error.code).toBe("ambiguous-node");
    expect((await send(p, "fan/0", "blue")).error.code).toBe("node-not-waiting");
    expect((await send(p, "fan/9", "blue")).error.code).toBe("unknown-node");

    expect((await answer(p, "send", "r", "blue", "--node", "fan/2")).questions).toMatchObject([{ node: "fan/1" }]);
    expect(await answer(p, "send", "r", "blue")).toMatchObject({ status: "succeeded" });
    expect(p.lines("turns")).toEqual(["a", "ask1", "ask2", "b", "ask2", "ask1"]);
  });

  test("takes an answer that comes while another works", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const runner = p.start([...goals(p, ["ask", "slow", "b"]), "--json"]);
    await p.reached("holding");
    expect((await p.json("status", "r")).nodes["fan/0"].status).toBe("blocked");
    await send(p, "fan/0", "blue");
    p.release();
    expect((await runner.done).json().status).toBe("succeeded");
    expect(p.lines("turns")).toEqual(["ask", "slow", "ask", "b"]);
  });

  test.for(["ship.json", "ship.mjs"])("lets the next begin, if it runs %s", async (name, { onTestFinished }) => {
    const p = committed(onTestFinished);
    const view = await p.json(...workflow(p, { fan: { each: [0, 1], concurrency: 1, do: { workflow: name } } }));
    const [first, second] = view.approvals.map(({ node }) => node);
    expect([first, second]).toEqual([expect.stringMatching(/^fan\/0\//), expect.stringMatching(/^fan\/1\//)]);
    expect((await answer(p, "approve", "r", second)).approvals).toMatchObject([{ node: first }]);
    expect(p.lines("shipped")).toHaveLength(1);
  });

  test("does not hold up a later item that a crash left at work", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const nodes = { ok: { approval: "Go?", if: "item == 0" }, work: { needs: "ok", run: hold(), writes: "code.txt" } };
    await crash(p, workflow(p, { fan: { each: [0, 1], concurrency: 1, nodes } }));
    expect((await p.json("resume", "r")).nodes).toMatchObject({
      "fan/0/ok": { status: "awaiting-approval" },
      "fan/1/work": { status: "succeeded" },
    });
  });
});
