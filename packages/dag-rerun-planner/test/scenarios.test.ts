import { describe, expect, it } from "vitest";
import { planRerun } from "../src/index.js";

const FIX = {
  plan: { reads: ["docs/**"], record: { calls: 1, cost: 0.5 } },
  implement: { needs: ["plan"], writes: ["src/**"], record: { changed: ["src/a.js"], calls: 2, cost: 1 } },
  verify: { needs: ["implement"], kind: "command", reads: ["src/**", "test/**"] },
  review: { needs: ["verify"] },
};
const VERIFY_FAILED = {
  verify: { record: { outcome: "failed" } },
  review: { record: { outcome: "skipped-by-failure" } },
};

/** Plans `FIX` with `changes` laid over it. A node succeeded unless its `record` says otherwise, or is `null`. */
function plan(changes, drift = [], request = {}) {
  const all = Object.keys({ ...FIX, ...changes }).map((id) => ({ id, definition: "1", ...FIX[id], ...changes[id] }));
  return planRerun({
    nodes: all.map(({ record: _, ...node }) => node),
    records: all.flatMap(({ id, record }) =>
      record === null ? [] : { id, outcome: "succeeded", definition: "1", ...record },
    ),
    drift: drift?.map((entry) => (typeof entry === "string" ? { path: entry } : entry)) ?? null,
    request,
  });
}

describe("drift", () => {
  it("reruns only verify and review after a hand fix", () => {
    expect(plan(VERIFY_FAILED, ["src/a.js"])).toMatchObject({
      ok: true,
      reset: ["verify", "review"],
      reused: ["plan", "implement"],
      reasons: ["workspace-drift-scoped"],
      drift: [{ path: "src/a.js", verdict: "amends-output", node: "implement" }],
      risk: "low",
      suggestion: { action: "rerun" },
      saved: { calls: 3, cost: 1.5 },
    });
  });

  it("spares the ancestors of an amended output, but not a sibling that reads it", () => {
    const { reused, nodes } = plan({ plan: { reads: ["src"] }, audit: { reads: ["src"] } }, ["src/new.js"]);
    expect(reused).toEqual(["plan", "implement"]);
    expect(nodes.at(-1)).toEqual({
      id: "audit",
      action: "reset",
      reason: "stale",
      path: "src/new.js",
      mayReuse: false,
    });
  });

  it("resets the readers of an input, and warns of a hand edit that a reset writer covers", () => {
    expect(plan({}, ["docs/spec.md"])).toMatchObject({ reused: [], risk: "medium", drift: [{ verdict: "input" }] });
    const both = plan({}, ["docs/spec.md", "src/a.js"]);
    expect(both).toMatchObject({ ok: true, risk: "high", drift: [{ node: "plan" }, { atRiskFrom: "implement" }] });
    expect(both.reasons).toContain("hand-edit-at-risk");
  });

  it("resets the node that made a file that is missing, and not one that only may write there", () => {
    expect(plan({}, [{ path: "src/a.js", missing: true }])).toMatchObject({
      ok: true,
      reset: ["implement", "verify", "review"],
      drift: [{ verdict: "missing-output", node: "implement" }],
      risk: "medium",
    });
    const untouched = [{ path: "src/other.js", missing: true }];
    expect(plan({}, untouched)).toMatchObject({ reused: ["plan", "implement"], drift: [{ verdict: "amends-output" }] });
    expect(plan({ implement: { kind: "command" } }, untouched).reused).toEqual(["plan"]);
    expect(plan({ implement: { writes: ["src/other.js"] } }, untouched).reused).toEqual(["plan"]);
    expect(plan({ implement: { writes: ["src/{a,other}.js"] } }, untouched).reused).toEqual(["plan"]);
  });

  it("allows a change in the writes of a node that is reset", () => {
    const notes = { needs: ["review"], writes: ["NOTES.md"], record: { outcome: "failed" } };
    expect(plan({ notes }, ["NOTES.md"])).toMatchObject({ ok: true, drift: [{ verdict: "in-reset-writes" }] });
  });

  it("blocks on an unclaimed path, names it and suggests accepting it", () => {
    const blocked = plan(VERIFY_FAILED, ["src/a.js", "README.md"]);
    expect(blocked).toMatchObject({
      ok: false,
      reasons: ["workspace-drift"],
      blockers: [{ paths: ["README.md"], message: expect.stringContaining('"README.md"') }],
      suggestion: { action: "decide", request: { acceptDrift: ["README.md"] } },
    });
  });

  it("suggests accepting a name with braces, and not the names that they would list", () => {
    const { acceptDrift } = plan(VERIFY_FAILED, ["{a,b}.md"]).suggestion.request;
    const { drift } = plan(VERIFY_FAILED, ["{a,b}.md", "a.md"], { acceptDrift });
    expect(drift.map(({ verdict }) => verdict)).toEqual(["accepted", "unclaimed"]);
  });

  it("accepts before anything else", () => {
    expect(plan({}, ["docs/a.md"], { acceptDrift: ["docs"] })).toMatchObject({
      reset: [],
      reasons: ["workspace-drift-accepted", "nothing-to-rerun"],
      suggestion: { action: "none" },
    });
  });

  it("suggests working patterns for odd file names, and prints them as text", () => {
    const odd = ["!a", "a\\b", "**", " ", "c:/x", "[id]", "\u001b[2J\n\u009b\u202e"];
    const { suggestion, blockers } = plan({}, odd);
    expect(plan({}, [...odd, "other"], suggestion.request).blockers).toMatchObject([{ paths: ["other"] }]);
    expect(blockers[0].message).toMatch(/^[ -~]+$/);
  });

  it("takes a command that declares nothing, after a writer, to read everything", () => {
    const changes = { verify: { reads: undefined }, setup: { kind: "command" } };
    expect(plan(changes, ["Makefile"])).toMatchObject({ ok: true, reset: ["verify", "review"] });
    expect(plan({ verify: { reads: undefined, writes: [] } }, ["Makefile"]).ok).toBe(false);
  });

  it("takes a node without reads to read what any ancestor writes", () => {
    expect(plan({ verify: { reads: [] } }, ["src/b.js"]).reset).toEqual(["review"]);
  });

  it("keeps a node that started after a change, unless the file changed again", () => {
    const during = { path: "test/a.js", seenBy: ["verify", "review"] };
    expect(plan({}, [during])).toMatchObject({ ok: true, reset: [] });
    expect(plan({}, [during, "./test/a.js"])).toMatchObject({
      reset: ["verify", "review"],
      drift: [{ path: "test/a.js" }],
    });
  });

  it("blocks without a snapshot, unless starting anew", () => {
    const blocked = plan(VERIFY_FAILED, null);
    expect(blocked).toMatchObject({ ok: false, reasons: ["snapshot-missing"], suggestion: { action: "start-anew" } });
    expect(plan(VERIFY_FAILED, null, { all: true })).toMatchObject({ ok: true, reused: [] });
  });
});

describe("requests", () => {
  it("blocks a from that leaves a stale node outside, and names the wider one", () => {
    expect(plan({}, ["test/a.js"], { from: ["review"] })).toMatchObject({
      ok: false,
      reset: ["review"],
      reused: ["plan", "implement"],
      reasons: ["workspace-drift", "reset-too-narrow"],
      suggestion: { action: "widen", request: { from: ["verify", "review"] } },
    });
  });

  it.each(["failed", "cancelled", "unfinished"])("blocks a from that leaves a node outside that is %s", (outcome) => {
    const { reasons, suggestion } = plan({ lint: { record: { outcome } } }, [], { from: ["verify"] });
    expect(reasons).toEqual(["parent-facts-invalid", "reset-too-narrow"]);
    expect(suggestion.request.from).toEqual(["verify", "lint"]);
  });

  it.each([null, { definition: undefined }])("blocks on the record %j until its node is named", (record) => {
    expect(plan({ verify: { record } }).reasons).toContain("parent-facts-invalid");
    expect(plan({ verify: { record } }, [], { from: ["verify"] }).ok).toBe(true);
  });

  it("resets a redefined node, and marks the descendants with reads that may be reused after all", () => {
    const { reasons, nodes } = plan({ implement: { definition: "2" } });
    expect(reasons).toEqual(["definition-changed", "writer-reset"]);
    expect(nodes.slice(1)).toEqual([
      { id: "implement", action: "reset", reason: "redefined", mayReuse: false },
      { id: "verify", action: "reset", reason: "descendant", after: "implement", mayReuse: true },
      { id: "review", action: "reset", reason: "descendant", after: "verify", mayReuse: false },
    ]);
  });

  it("reuses a node skipped by its condition, and resets the join once that side runs again", () => {
    const diamond = { side: { record: { outcome: "skipped-by-condition" } }, review: { needs: ["verify", "side"] } };
    expect(plan(diamond).reset).toEqual([]);
    expect(plan(diamond, [], { from: ["side"] }).reset).toEqual(["review", "side"]);
  });

  it("asks an approval again, whatever it reads", () => {
    const { reasons, nodes } = plan({ review: { kind: "approval", reads: ["src"] } }, ["test/a.js"]);
    expect(reasons).toContain("approval-asked-again");
    expect(nodes.at(-1)).toMatchObject({ action: "reset", mayReuse: false });
  });

  it("repeats a finished external effect only with consent, even when starting anew", () => {
    const changes = { review: { external: true } };
    const blocked = plan(changes, [], { all: true });
    expect(blocked).toMatchObject({ blockers: [{ code: "consent-required", nodes: ["review"] }], risk: "high" });
    expect(blocked.suggestion).toMatchObject({ action: "decide", request: { consent: ["review"] } });
    expect(plan(changes, [], { all: true, consent: ["review"] }).ok).toBe(true);
    expect(plan({ review: { external: true, record: { outcome: "failed" } } }).ok).toBe(true);
  });
});

it.each([
  ["invalid-plan-input", /nodes\[0\].*"write"/, () => plan({ plan: { write: ["a"] } })],
  ["invalid-plan-input", /records\[0\]\.outcome/, () => plan({ plan: { record: { outcome: "done" } } })],
  ["invalid-plan-input", /two records/, () => plan({ plan: { record: { id: "verify" } } })],
  ["invalid-plan-input", /drift\[0\]\.path/, () => plan({}, ["../a"])],
  ["invalid-plan-input", /drift\[0\]\.path/, () => plan({}, ["/a"])],
  ["invalid-plan-input", /drift\[0\]\.path/, () => plan({}, [""])],
  ["invalid-plan-input", /seenBy\[0\]/, () => plan({}, [{ path: "a", seenBy: [1] }])],
  ["invalid-plan-input", /exclude each other/, () => plan({}, [], { all: true, from: ["plan"] })],
  ["invalid-plan-input", /expected object/, () => planRerun(undefined)],
  ["invalid-pattern", /is empty/, () => plan({ plan: { reads: [""] } })],
  ["unknown-node", /"verfy"/, () => plan({}, [], { from: ["verfy"] })],
  ["cycle", /plan → review → verify → implement → plan/, () => plan({ plan: { needs: ["review"] } })],
])("throws %s saying %s", (code, message, attempt) => {
  expect(attempt).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});

it("plans a chain of 20,000 whose second half has drifted", () => {
  const ids = Array.from({ length: 20_000 }, (_, n) => `n${n}`);
  const { reused, reset } = planRerun({
    nodes: ids.map((id, n) => ({ id, needs: n ? [ids[n - 1]] : [], definition: "1", writes: [`${id}/**`] })),
    records: ids.map((id) => ({ id, outcome: "succeeded", definition: "1" })),
    drift: ids.slice(10_000).map((id) => ({ path: `${id}/out` })),
  });
  expect([reused.length, reset[0]]).toEqual([10_001, "n10001"]);
});
