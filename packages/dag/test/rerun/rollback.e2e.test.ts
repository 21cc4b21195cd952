import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editsOf, markRollback } from "../../src/rerun/history.js";
import { awaitFile } from "../project.js";
import { failedDaily, family } from "./family.js";

test("a rollback undoes a writer from two runs back, and keeps a hand edit that an earlier rerun took in", async () => {
  const it = await failedDaily();
  it.write({ "src/a.txt": "good" });
  await it.rerun();
  it.scripts({ implement: "echo nothing" });
  const options = { from: ["implement"], rollback: true };
  expect((await it.plan(options)).rollback).toEqual({ restored: ["src/b.txt"], kept: ["src/a.txt"] });
  await it.rerun(options);
  expect([it.read("src/a.txt"), it.read("src/b.txt")]).toEqual(["good", undefined]);
});

test("without a rollback the files stay as they are", async () => {
  const it = await failedDaily();
  it.scripts({ implement: "echo nothing" });
  await it.rerun({ from: ["implement"] });
  expect([it.read("src/a.txt"), it.read("src/b.txt")]).toEqual(["bad\n", "new\n"]);
});

test("the work of a writer that was cancelled halfway is undone, but not what it changed outside its writes", async () => {
  const it = await family();
  const run = `[ -e "$OUT/again" ] && exit; echo > half.txt; echo > stray.txt; ${awaitFile("never")}`;
  const { done } = await it.start({ nodes: { write: { run, writes: ["half.txt"] } } });
  await until(() => it.read("stray.txt"));
  await it.runtime.command("r", { type: "cancel" });
  await done;
  expect(await it.plan({ rollback: true })).toMatchObject({
    rollback: { restored: ["half.txt"] },
    drift: [{ path: "stray.txt" }],
  });
});

test("an edit made while a command without `writes` was running is never undone", async () => {
  const it = await family({ "a.txt": "old" });
  const { done } = await it.start({ nodes: { test: { run: `echo > "$OUT/began"; ${awaitFile("go")}; false` } } });
  await until(() => it.readOut("began"));
  it.write({ "a.txt": "mine" });
  writeFiles(it.out, { go: "" });
  await done;
  expect((await it.plan({ rollback: true })).rollback).toEqual({ restored: [], kept: ["a.txt"] });
});

test("an edit made between two tries of one node is a hand edit", async () => {
  const it = await family();
  await it.run({ nodes: { write: { run: "echo node >> log.txt; false", writes: ["log.txt"] } } });
  it.write({ "log.txt": "mine\n" });
  await it.resume();
  await it.rerun({ rollback: true });
  expect(it.read("log.txt")).toBe("mine\nnode\n");
});

test("a rollback removes no folder or file that a person has put in the way", () => {
  const history = [
    { nodes: ["a"], paths: ["x", "y/1", "z", "shared"], before: "t0" },
    { nodes: ["a", "b"], paths: ["shared"], before: "t1" },
    { nodes: [], paths: ["x/1", "y"], before: "t2" },
  ];
  expect(markRollback(history, new Set(["a"]))).toMatchObject({
    history: [{ undo: ["z"] }, {}, {}],
    kept: ["shared", "x", "y/1"],
  });
});

test("nodes whose snapshots were taken out of the journal's order are not mistaken for a person", async () => {
  const differ = async (from, to) => [..."abc"].filter((path) => from.includes(path) !== to.includes(path));
  const stretches = [
    { node: "A", from: 1, to: 4, before: "b", after: "ab", changed: ["a"] },
    { node: "B", from: 2, to: 3, before: "", after: "abc", changed: ["a", "b", "c"] },
  ];
  const edits = await editsOf(stretches, "", "abc", differ);
  expect(edits.filter(({ nodes }) => nodes.length === 0)).toEqual([]);
});

const INPUTS = ["in/0", "in/1", "in/2"];
const picks = fc.uniqueArray(fc.nat(5), { maxLength: 2 });
const graphs = fc.array(
  fc.record({
    needs: picks,
    inputs: fc.subarray(INPUTS),
    // Few values, so that changed inputs often give the same output.
    values: fc.constantFrom(2, 2, 3, 1000),
    editsNeed: fc.boolean(),
    isolate: fc.constantFrom(false, false, false, false, false, true),
  }),
  { minLength: 2, maxLength: 6, size: "max" },
);
const changes = fc.dictionary(fc.constantFrom(...INPUTS), fc.constantFrom("b", "c", "d", null), { minKeys: 1 });

/** Each node appends to a file and names another for its value, so that any leftover of an earlier run shows. */
function flowOf(graph, mayEdit) {
  const needsOf = (n) => (n === 0 ? [] : [...new Set(graph[n].needs.map((pick) => pick % n))]);
  const nodes = graph.map(({ inputs, values, editsNeed, isolate }, n) => {
    const needs = needsOf(n);
    const reads = [...inputs, ...needs.map((need) => `out/${need}`)];
    // Only a sole dependant may change its need's file, or the order would matter.
    const isSole = (need) => graph.every((_, other) => other === n || !needsOf(other).includes(need));
    const edited = mayEdit && editsNeed ? needs.filter(isSole).map((need) => `out/${need}/log`) : [];
    const run = [
      `v=$(( $(cat /dev/null ${inputs.join(" ")} ${needs.map((need) => `out/${need}/*`).join(" ")} 2>/dev/null | cksum | cut -d' ' -f1) % ${values} ))`,
      `mkdir -p out/${n}; echo $v >> out/${n}/log; echo $v > out/${n}/is-$v`,
      ...edited.map((path) => `echo $v >> ${path}`),
    ].join("; ");
    return [`n${n}`, { needs: needs.map((need) => `n${need}`), reads, writes: [`out/${n}`, ...edited], run, isolate }];
  });
  return { nodes: { ...Object.fromEntries(nodes), all: { call: "x", reads: ["in"] } } };
}

function filesIn(root) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path.slice(root.length + 1), readFileSync(path, "utf8")]));
}

function apply(it, edits) {
  for (const [path, text] of Object.entries(edits)) {
    if (text !== null) it.write({ [path]: text });
    else if (it.read(path) !== undefined) it.remove(path);
  }
}

const START = Object.fromEntries(INPUTS.map((path) => [path, "a"]));
const SETTINGS = {
  seed: Number(process.env.RERUN_SEED ?? 7),
  numRuns: Number(process.env.RERUN_CASES ?? 4),
  endOnFailure: true,
};
const TIMEOUT = SETTINGS.numRuns * 75_000;

test("after edits to inputs, reruns with a rollback end with the files of a fresh run", {
  timeout: TIMEOUT,
}, async () => {
  let reused = 0;
  const property = fc.asyncProperty(graphs, changes, changes, async (graph, first, second) => {
    const [it, fresh] = [await family(START), await family(START)];
    await it.run(flowOf(graph, true));
    for (const edits of [first, second]) {
      for (const each of [it, fresh]) apply(each, edits);
      const { status, nodes } = await it.rerun({ rollback: true });
      expect(status).toBe("succeeded");
      reused += Object.entries(nodes).filter(([id, { origin }]) => id !== "all" && origin).length;
    }
    await fresh.run(flowOf(graph, true));
    expect(filesIn(it.root)).toEqual(filesIn(fresh.root));
  });
  await fc.assert(property, SETTINGS);
  expect(reused).toBeGreaterThan(0);
});

test("hand edits to outputs survive any rerun, and their readers see them", { timeout: TIMEOUT }, async () => {
  const chosen = fc.uniqueArray(fc.nat(5), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(graphs, chosen, changes, async (graph, numbers, edits) => {
    const it = await family(START);
    const flow = flowOf(graph, false);
    await it.run(flow);
    const owners = [...new Set(numbers.map((n) => n % graph.length))];
    for (const n of owners) it.write({ [`out/${n}/log`]: "by hand\n", [`out/${n}/note`]: "by hand" });
    const { reset } = await it.plan();
    for (const [id, { needs = [] }] of Object.entries(flow.nodes)) {
      const readsEdit = needs.some((need) => reset.includes(need) || owners.includes(Number(need.slice(1))));
      expect(reset.includes(id), id).toBe(readsEdit);
    }
    for (const options of [{}, { all: true }]) {
      expect((await it.rerun({ rollback: true, ...options })).status).toBe("succeeded");
      for (const n of owners) {
        // A node that runs again appends to the file, and the rollback before it takes nothing of the person's away.
        expect(it.read(`out/${n}/log`)).toMatch(/^by hand\n(\d+\n)?$/);
        expect(it.read(`out/${n}/note`)).toBe("by hand");
      }
      apply(it, edits);
    }
  });
  await fc.assert(property, SETTINGS);
});
