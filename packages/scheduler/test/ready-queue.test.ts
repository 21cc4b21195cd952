import fc from "fast-check";
import { expect, it } from "vitest";
import { CycleError, createReadyQueue, longestPaths } from "../src/index.js";

const chain = (length) => Array.from({ length }, (_, n) => ({ id: `n${n}`, needs: n ? [`n${n - 1}`] : [] }));
const coded = (code) => expect.objectContaining({ code });

function drain(queue) {
  const order = [];
  for (let node = queue.take(); node; node = queue.take()) {
    order.push(node.id);
    queue.complete(node.id);
  }
  return order;
}

it("hands out the longest remaining path first, and equals in list order", () => {
  const nodes = [{ id: "x" }, { id: "y" }, ...chain(3)];
  expect(drain(createReadyQueue(nodes))).toEqual(["n0", "n1", "x", "y", "n2"]);
  expect(drain(createReadyQueue([]))).toEqual([]);
});

it("drains, skips and finds a cycle in a chain of 200,000", () => {
  const nodes = chain(200_000);
  expect(drain(createReadyQueue(nodes.toReversed())).every((id, n) => id === `n${n}`)).toBe(true);
  expect(createReadyQueue(nodes).fail("n0").length).toBe(199_999);
  nodes[0].needs = ["n199999"];
  expect(() => createReadyQueue(nodes)).toThrow(/^.{50,200}\(199989 more\) → n0\.$/);
});

it("keeps list order across a fan-out of 40,000", () => {
  const leaves = Array.from({ length: 40_000 }, (_, n) => ({ id: `leaf${n}`, needs: ["root"] }));
  expect(drain(createReadyQueue([...leaves, { id: "root" }]))).toEqual(["root", ...leaves.map(({ id }) => id)]);
});

it("names a cycle without the nodes that only lead into it", () => {
  const nodes = [
    { id: "tail", needs: ["a"] },
    { id: "a", needs: ["ok", "b"] },
    { id: "b", needs: ["a"] },
    { id: "ok" },
  ];
  expect(() => createReadyQueue(nodes)).toThrow(CycleError);
  expect(() => createReadyQueue(nodes)).toThrow(expect.objectContaining({ code: "cycle", path: ["a", "b", "a"] }));
  expect(() => createReadyQueue([{ id: "a", needs: ["a"] }])).toThrow("a → a");
});

it("refuses unknown and repeated ids", () => {
  expect(() => createReadyQueue([{ id: "a", needs: ["b"] }])).toThrow('no node "b", which "a" needs');
  expect(() => createReadyQueue([{ id: "a" }], { done: ["b"] })).toThrow(coded("unknown-node"));
  expect(() => createReadyQueue([{ id: "a" }, { id: "a" }])).toThrow(coded("duplicate-node"));
});

it("refuses to settle a node twice, or to complete it early", () => {
  const queue = createReadyQueue(chain(2));
  expect(() => queue.complete("n1")).toThrow("it is waiting");
  expect(() => queue.putBack("n0")).toThrow("it is ready");
  queue.complete("n0");
  expect(() => queue.fail("n0")).toThrow(coded("invalid-state"));
  expect(drain(queue)).toEqual(["n1"]);
});

it("agrees with a naive scheduler on random graphs", () => {
  const graph = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 45, size: "max" })
    .map((all) => all.map((picks, n) => ({ id: `n${n}`, needs: n ? picks.map((pick) => `n${pick % n}`) : [] })))
    .chain((nodes) => fc.shuffledSubarray(nodes, { minLength: nodes.length }));
  const action = fc.constantFrom("take", "take", "take", "complete", "complete", "putBack", "fail");
  const steps = fc.array(fc.tuple(action, fc.nat()), { maxLength: 80, size: "max" });
  const property = fc.property(graph, fc.array(fc.nat(44)), steps, (nodes, doneAt, all) => {
    const done = doneAt.flatMap((n) => nodes[n]?.id ?? []);
    const queue = createReadyQueue(nodes, { done });
    const state = Object.fromEntries(done.map((id) => [id, "complete"]));
    const children = (id) => nodes.filter(({ needs }) => needs.includes(id));
    const height = ({ id }) => (done.includes(id) ? 0 : 1 + Math.max(0, ...children(id).map(height)));
    const byHeight = nodes.toSorted((a, b) => height(b) - height(a));
    const ready = () => byHeight.filter(({ id, needs }) => !state[id] && needs.every((n) => state[n] === "complete"));
    const skip = (id) =>
      children(id).flatMap((child) => {
        if (state[child.id]) return [];
        state[child.id] = "skipped";
        return [child, ...skip(child.id)];
      });
    for (const [name, pick] of all) {
      const taken = Object.keys(state).filter((id) => state[id] === "taken");
      const id = taken[pick % taken.length];
      if (name === "take") {
        const [next] = ready();
        expect(queue.take()).toBe(next);
        if (next) state[next.id] = "taken";
      } else if (id) {
        const skipped = queue[name](id);
        state[id] = name === "putBack" ? undefined : name;
        if (name === "fail")
          expect(skipped.map((node) => node.id).sort()).toEqual(
            skip(id)
              .map((node) => node.id)
              .sort(),
          );
      }
      const open = nodes.filter((node) => !state[node.id] || state[node.id] === "taken");
      expect([queue.ready, queue.remaining]).toEqual([ready().length, open.length]);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

it("counts the nodes on the longest path from each node to the end", () => {
  const nodes = [...chain(3), { id: "short", needs: ["n0"] }, { id: "alone" }];
  expect(Object.fromEntries(longestPaths(nodes))).toEqual({ n0: 3, n1: 2, n2: 1, short: 1, alone: 1 });
  expect(() => longestPaths([{ id: "a", needs: ["a"] }])).toThrow(CycleError);
});
