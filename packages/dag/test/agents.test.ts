import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { requirementsIn } from "../src/compile/requirements.js";
import { awaitFile, project, statuses } from "./project.js";

test("a schema gives typed output that each can fan out over", async () => {
  const schema = { type: "object", required: ["files"], properties: { files: { type: "array" } } };
  const nodes = {
    plan: { prompt: "x", schema },
    fan: { needs: "plan", each: "nodes.plan.output.files", do: { call: "{{ item }}" } },
  };
  const view = await (await project()).run({ nodes }, { agentCmd: `echo '{"files": ["a", "b"]}'` });
  expect(view.nodes.fan.output).toEqual(["a", "b"]);
});

test("a retry is one more call, which is told why its check failed", async () => {
  const { run, readOut } = await project();
  const nodes = { a: { prompt: "Do it", retry: 2, check: 'echo "try $DOGGED_TRY is bad"; test $DOGGED_TRY = 2' } };
  expect(await run({ nodes }, { agentCmd: 'tee "$OUT/prompt"' })).toMatchObject({ status: "succeeded", calls: 2 });
  expect(readOut("prompt")).toMatch(/^Do it\n\n# Your last try at this failed.*try 1 is bad/s);
});

test("an agent's own failure, and a timeout, fail the node after one call", async () => {
  const nodes = {
    crash: { prompt: "x" },
    slow: { prompt: "x", timeout: "50ms" },
    command: { run: "sleep 600", timeout: "50ms" },
  };
  const view = await (await project()).run({ nodes }, { agentCmd: "test $DOGGED_STEP = slow && sleep 600" });
  expect(view).toMatchObject({
    calls: 2,
    nodes: { crash: { reason: "crashed" }, slow: { reason: "timeout" }, command: { reason: "timeout" } },
  });
});

test("a budget stops the run, and a higher one lets it finish", async () => {
  const { run, resume } = await project();
  const nodes = { a: { prompt: "x" }, b: { prompt: "x", needs: "a" } };
  const limited = await run({ nodes }, { agentCmd: "cat", limits: { maxCalls: 1 } });
  expect([limited.status, statuses(limited)]).toEqual(["budget-limited", { a: "succeeded", b: "pending" }]);
  expect(await resume({ limits: { maxCalls: 2 } })).toMatchObject({ status: "succeeded", calls: 2 });
});

test("a review passes only on a verdict that approves", async () => {
  const review = (prompt) => ({ prompt, review: "design", env: { SAY: prompt } });
  const nodes = {
    yes: review('Fine.\n```json\n{"verdict": "approve", "evidence": ["a.ts:1"]}\n```'),
    no: review("It leaks.\nVERDICT: request changes"),
    vague: review("Looks good to me"),
  };
  expect((await (await project()).run({ nodes }, { agentCmd: 'printf %s "$SAY"' })).nodes).toMatchObject({
    yes: { status: "succeeded", output: { verdict: "approve", subject: "design", evidence: ["a.ts:1"] } },
    no: { reason: "changes-requested", output: { findings: [{ issue: "It leaks." }] } },
    vague: { reason: "invalid-output" },
  });
});

test("a spec is frozen at the start, and a strict one needs evidence for each requirement", async () => {
  const { run, resume, root, readOut } = await project({
    "spec.md": "# Login\n\n- REQ-1: It works.\n- **REQ-2**: It is quick.\n",
  });
  const agentCmd =
    'cat > "$OUT/prompt"; echo "EVIDENCE REQ-1: a.ts"; echo "EVIDENCE REQ-2: $(echo $DOGGED_TRY | tr -d 1)"';
  const view = await run({ nodes: { a: { prompt: "x", spec: { files: "spec.md", strict: true } } } }, { agentCmd });
  expect(view.nodes.a).toMatchObject({ reason: "missing-evidence", message: "No evidence was given for REQ-2." });
  writeFiles(root, { "spec.md": "- REQ-9: Something else." });
  expect((await resume()).status).toBe("succeeded");
  expect(readOut("prompt")).toMatch(/# Requirements: spec.md.*# Evidence.*- REQ-2: It is quick/s);
});

test.each([
  ["- Users log in\n- UTF-8 is accepted\n- SHA-256: for tokens", ["R1", "R2", "R3"]],
  ["- Users log in\n- X-15 is supported", ["R1", "R2"]],
  ["- A note\n- REQ-4 Users log in", ["REQ-4"]],
  ["- AUTH-7 Users log in\n- AUTH-9 Users log out\n\nUTF-8 is used throughout.", ["AUTH-7", "AUTH-9"]],
])("the spec %j has the requirements %j", (text, ids) => {
  expect(requirementsIn(text).map(({ id }) => id)).toEqual(ids);
});

describe("coalescing", () => {
  const ask = { prompt: "x", role: "explorer" };
  const answer = (ids) =>
    `p=$(cat); case $p in *TASK*) for id in ${ids}; do echo "=== ANSWER $id ==="; echo "for $id"; done;; *) echo alone;; esac`;

  test("gives each member its own answer, and retries a missing one alone", async () => {
    const nodes = {
      a: ask,
      b: ask,
      fan: { each: [1], do: ask },
      other: { ...ask, role: "planner" },
      checked: { ...ask, check: "true" },
    };
    const view = await (await project()).run({ coalesce: true, nodes }, { agentCmd: answer("a fan/0 other checked") });
    expect(["a", "fan/0", "b", "other", "checked"].map((id) => view.nodes[id].output)).toEqual([
      "for a",
      "for fan/0",
      "alone",
      "alone",
      "alone",
    ]);
    expect(view.calls).toBe(4);
  });

  test("leaves alone a node that may write, as the shared call cannot", async () => {
    const nodes = { a: { prompt: "x" }, b: { prompt: "x" } };
    const view = await (await project()).run({ coalesce: true, nodes }, { agentCmd: answer("a b") });
    expect([view.nodes.a.output, view.nodes.b.output]).toEqual(["alone", "alone"]);
  });

  test("keeps a cancelled member cancelled through a pause, and answers the others", async () => {
    const { start, runtime, resume, out, readOut } = await project();
    const agentCmd = `echo x > "$OUT/started"; ${awaitFile("go")}; ${answer("a b c")}`;
    const first = await start({ coalesce: true, nodes: { a: ask, b: ask, c: ask } }, { agentCmd });
    await until(() => readOut("started"));
    await runtime.command("r", { type: "cancel-node", node: "a" });
    first.pause();
    await first.done;
    writeFiles(out, { go: "" });
    expect((await resume()).nodes).toMatchObject({
      a: { status: "cancelled" },
      b: { output: "for b" },
      c: { output: "for c" },
    });
  });
});
