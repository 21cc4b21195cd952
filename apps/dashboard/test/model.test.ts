import { describe, expect, test } from "vitest";
import { dateTime, withLocalTimes } from "../src/page/model/format.js";
import { edgesInSight, neighbour } from "../src/page/model/geometry.js";
import { layOut } from "../src/page/model/layout.js";
import { offers } from "../src/page/model/run.js";
import { foldRuns, groupRuns, NO_RUNS } from "../src/page/model/runs.js";
import { joinEntries } from "../src/page/model/transcript.js";

const graphOf = (size: number, needsOf: (index: number) => number[]) =>
  Array.from({ length: size }, (_, index) => ({
    id: `n${index}`,
    kind: "run",
    needs: [...new Set(needsOf(index))].filter((need) => need >= 0 && need < index).map((need) => `n${need}`),
  }));

describe.each([
  ["one node", graphOf(1, () => [])],
  ["a small graph with long edges", graphOf(30, (index) => [index - 3, index - 7])],
  ["a dense graph", graphOf(60, (index) => [...Array(index).keys()])],
  ["a chain of 10,000", graphOf(10_000, (index) => [index - 1])],
  ["a fan of 10,000", graphOf(10_000, () => [0])],
  ["nodes named as an object's members", ["constructor", "__proto__"].map((id) => ({ id, kind: "run", needs: [] }))],
])("the layout of %s", (_name, entries) => {
  test("gives each node a place of its own, below what it needs", () => {
    const { nodes, edges, width, height } = layOut(entries);
    const placed = [...nodes.values()].sort((a, b) => a.y - b.y || a.x - b.x);
    expect([placed.length, edges.length]).toEqual([entries.length, entries.flatMap(({ needs }) => needs).length]);
    expect(edges.filter(({ from, to }) => from.y + from.height >= to.y)).toEqual([]);
    const isInside = (box) => box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
    const isClear = (box, next) => !next || next.y > box.y + box.height || next.x > box.x + box.width;
    expect(placed.filter((box, index) => !isInside(box) || !isClear(box, placed[index + 1]))).toEqual([]);
  });
});

test("of a large graph's edges, those in sight are drawn, and never thousands", () => {
  const chain = layOut(graphOf(10_000, (index) => [index - 1]));
  const sight = { ...chain.nodes.get("n5000"), height: 100 };
  expect(edgesInSight(chain.edges, sight).map(({ from }) => from.id)).toEqual(["n5000", "n5001"]);
  const fan = layOut(graphOf(10_000, () => [0]));
  expect(edgesInSight(fan.edges, { x: 0, y: 0, ...fan })).toHaveLength(400);
});

test("arrow keys lead to the next node in their direction, and stop at the rim", () => {
  const layout = layOut(graphOf(4, (index) => (index === 3 ? [1, 2] : [0])));
  const [top, left, right, bottom] = [...layout.nodes.values()].sort((a, b) => a.y - b.y || a.x - b.x);
  expect(neighbour(layout, left, { x: 1, y: 0 })).toBe(right);
  expect(neighbour(layout, right, { x: 0, y: 1 })).toBe(bottom);
  expect(neighbour(layout, left, { x: 0, y: -1 })).toBe(top);
  expect(neighbour(layout, right, { x: 1, y: 0 })).toBeUndefined();
});

const summary = (id, status, more = {}) => ({ id, status, kind: "dag", title: "t", updatedAt: id, ...more });

test("runs that need a person come first, unless they were rerun or can only be read", () => {
  const changed = [
    ...[summary("a", "blocked"), summary("b", "running", { asks: "Go?" }), summary("c", "paused")],
    ...[summary("d", "running", { rerunOf: "e" }), summary("e", "interrupted"), summary("f", "failed")],
    ...[summary("g", "blocked", { imported: true }), { id: "h", error: {} }],
  ];
  const runs = foldRuns(NO_RUNS, [{ root: "/p", changed, removed: [] }]);
  const ids = (search) => Object.values(groupRuns(runs, search)).map((group) => group.map(({ id }) => id).join(""));
  expect(ids("")).toEqual(["bac", "d", "gfe", "h"]);
  expect(ids("DAG block")).toEqual(["a", "", "g", ""]);
});

test("work that a follow-up has taken over is no longer listed as waiting in the earlier run", () => {
  const left = { outstanding: { work: "apply" } };
  const changed = [summary("a", "succeeded", left), summary("b", "succeeded", { ...left, rerunOf: "a" })];
  const { ended } = groupRuns(foldRuns(NO_RUNS, [{ root: "/p", changed, removed: [] }]), "");
  expect(ended.map(({ id, outstanding }) => `${id} ${outstanding.work}`)).toEqual(["b apply", "a undefined"]);
});

test("a run that was removed while the page was cut off leaves the list", () => {
  const listing = (...ids) => ({ root: "/p", changed: ids.map((id) => summary(id, "failed")), removed: [] });
  expect([...foldRuns(NO_RUNS, [listing("a", "b"), listing("b")]).byId.keys()]).toEqual(["b"]);
});

test.each([
  ["awaiting-approval", { approvals: [{}] }, false],
  ["awaiting-approval", { approvals: [{}], expired: [{}] }, true],
  ["paused", { approvals: [{}] }, true],
])("a run that is %s with %j is offered a resume: %s", (status, asked, offered) => {
  expect(offers({ status, overview: { ...asked, actions: ["resume"] } }, "resume")).toBe(offered);
});

test("an agent's pieces are joined, but not with another step's", () => {
  const piece = (step, text) => ({ type: "text", step, text });
  const joined = joinEntries([piece("a", "on")], [piece("a", "e"), piece("b", "two")]);
  expect(joined).toEqual([piece("a", "one"), piece("b", "two")]);
});

test("an instant in Dogged's own words is shown in the reader's time", () => {
  const at = "2031-03-04T22:17:00.000Z";
  expect(withLocalTimes(`It carries on at ${at}. Not 2031-13-45T99:00:00.000Z`)).toBe(
    `It carries on at ${dateTime(at)}. Not 2031-13-45T99:00:00.000Z`,
  );
});
