import fc from "fast-check";
import { expect, it } from "vitest";
import { planRerun } from "../src/index.js";
import { referencePlan } from "./reference.js";

const MOST_NODES = 10;
const FOLDERS = ["a", "b", "c", "a/x"];
const PATHS = FOLDERS.flatMap((folder) => Array.from({ length: 15 }, (_, n) => `${folder}/${n}.ts`));

const rarely = (rare, usual, odds = 8) => fc.oneof({ weight: odds, arbitrary: usual }, { weight: 1, arbitrary: rare });
const sometimes = (value, odds = 1) => rarely(value, fc.constant(undefined), odds);
const path = fc.constantFrom(...PATHS);
const glob = fc.oneof(path, fc.constantFrom(...FOLDERS, "a/**", "b/1*", "**/2.ts", "*/?.ts", "**"));
const patterns = fc.array(
  rarely(
    glob.map((pattern) => `!${pattern}`),
    glob,
    5,
  ),
  { maxLength: 3 },
);
const picks = fc.array(fc.nat(MOST_NODES), { maxLength: 3 });
const unreusable = fc.constantFrom("skipped-by-condition", "skipped-by-failure", "failed", "cancelled", "unfinished");

const step = fc.record({
  needs: picks,
  node: fc.record({
    kind: fc.constantFrom("task", "task", "command", "approval"),
    reads: sometimes(patterns),
    alsoReads: sometimes(patterns, 5),
    writes: sometimes(patterns),
    mayWrite: sometimes(fc.constant(true), 8),
    external: sometimes(fc.constant(true), 15),
    alwaysRun: sometimes(fc.constant(true), 30),
  }),
  record: rarely(
    fc.constant(undefined),
    fc.record({
      outcome: rarely(unreusable, fc.constant("succeeded"), 4),
      definition: rarely(fc.constantFrom("old", undefined), fc.constant("same"), 25),
      hadEffects: sometimes(fc.constant(true), 3),
      changed: rarely(fc.array(path, { maxLength: 3 }), fc.constant([]), 1),
    }),
    40,
  ),
});
const change = fc.record({ path, seenBy: sometimes(picks, 3), missing: sometimes(fc.constant(true), 5) });
const changes = rarely(fc.array(change, { minLength: 40, maxLength: 80 }), fc.array(change, { maxLength: 4 }), 3);

const inputs = fc
  .record({
    steps: fc.array(step, { minLength: 1, maxLength: MOST_NODES, size: "max" }),
    drift: rarely(fc.constant(null), changes, 30),
    from: sometimes(picks, 2),
    all: sometimes(fc.constant(true), 15),
    acceptDrift: sometimes(patterns, 3),
    consent: sometimes(picks),
    reversed: fc.boolean(),
  })
  .map(({ steps, drift, from, all, acceptDrift, consent, reversed }) => {
    const named = (numbers, below = steps.length) => (below ? numbers?.map((n) => `n${n % below}`) : []);
    const nodes = steps.map(({ needs, node }, n) => ({
      ...node,
      id: `n${n}`,
      needs: named(needs, n),
      definition: "same",
    }));
    return {
      nodes: reversed ? nodes.toReversed() : nodes,
      records: steps.flatMap(({ record }, n) => (record ? { ...record, id: `n${n}` } : [])),
      drift: drift?.map((entry) => ({ ...entry, seenBy: named(entry.seenBy) })) ?? null,
      request: { from: all ? undefined : named(from), all, acceptDrift, consent: named(consent) },
    };
  });

it("agrees with the reference on random graphs", () => {
  const met = new Set();
  const property = fc.property(inputs, (input) => {
    const before = JSON.stringify(input);
    const plan = planRerun(input);
    const reference = referencePlan(input);
    const nodeOf = (id) => input.nodes.find((node) => node.id === id);
    expect(plan).toMatchObject(reference.plan);
    expect(plan.nodes.filter(({ mayReuse }) => mayReuse).map(({ id }) => id)).toEqual(reference.mayReuse);
    for (const { id, reason, path: witness } of plan.nodes) {
      if (reason === "stale") expect(reference.stalePaths(nodeOf(id))).toContain(witness);
      met.add(reason);
    }
    for (const { path: drifted, verdict, node } of plan.drift) {
      if (node) expect((verdict === "input" ? reference.reads : reference.writes)(nodeOf(node), drifted)).toBe(true);
      met.add(verdict);
    }
    expect(JSON.stringify(input)).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect([...met], "every node reason and every verdict occurs").toHaveLength(12 + 6);
});

it("finds exactly the stale nodes when each reads few of many edits and owners run beside it", () => {
  const files = fc.array(path, { maxLength: 2 });
  const sparse = fc.record({
    needs: fc.array(fc.nat(), { maxLength: 2 }),
    reads: sometimes(files),
    writes: fc.array(path, { maxLength: 12, size: "max" }),
    outcome: rarely(fc.constant("skipped-by-condition"), fc.constant("succeeded"), 4),
    saw: fc.boolean(),
  });
  const graphs = fc.array(sparse, { minLength: 3, maxLength: 9 });
  const property = fc.property(graphs, fc.shuffledSubarray(PATHS, { minLength: 35 }), (steps, paths) => {
    const seenBy = steps.flatMap(({ saw }, n) => (saw ? `n${n}` : []));
    const nodes = steps.map(({ needs, reads, writes }, n) => {
      return { id: `n${n}`, needs: n ? needs.map((pick) => `n${pick % n}`) : [], reads, writes, definition: "same" };
    });
    const input = {
      nodes,
      records: steps.map(({ outcome }, n) => ({ id: `n${n}`, outcome, definition: "same", changed: [] })),
      drift: paths.map((file) => ({ path: file, seenBy: file.startsWith("b/") ? undefined : seenBy })),
      request: {},
    };
    const { stalePaths } = referencePlan(input);
    for (const [n, { path: witness }] of planRerun(input).nodes.entries()) {
      const expected = stalePaths(nodes[n]);
      expect(expected.length > 0 ? expected : [undefined]).toContain(witness);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 600 });
});

it("always suggests a request that is not blocked and keeps what can be reused", () => {
  const property = fc.property(inputs, (input) => {
    const plan = planRerun(input);
    const { request } = plan.suggestion;
    const next = planRerun({ ...input, request });
    expect(next.blockers).toEqual([]);
    if (!request.all) expect(next.reused).toEqual(plan.reused);
  });
  fc.assert(property, { seed: 2, numRuns: 700 });
});
