import { expect, test } from "vitest";
import { haltingStops, startingOrder, writesTests } from "../src/run/schedule.js";
import { nightOf, task, tests } from "./nights.js";

test("tasks start in the list's order once their needs are done", () => {
  const n = nightOf(task("A", { needs: ["B"] }), task("B"), task("C"), task("D", { state: "done" }));
  expect([n.start().id, n.start().id, n.start()]).toEqual(["B", "C", undefined]);
  n.land("B");
  expect(n.start()).toEqual({ id: "A", carries: [], commits: [] });
});

test("a task waits for what its skipped need would have waited for", () => {
  const n = nightOf(task("A"), task("B", { needs: ["A"] }), task("C", { needs: ["B"] }));
  n.start();
  n.command("skip", "B");
  expect(n.start()).toBeUndefined();
  n.land("A");
  expect(n.start().id).toBe("C");
});

test("a preview gives the order in which a run starts the tasks, also across one that the list skips", () => {
  const tasks = [task("C", { needs: ["B"] }), task("B", { needs: ["A"], state: "skipped" }), task("A"), task("D")];
  const n = nightOf(...tasks);
  const started = [];
  for (let next = n.start(); next; next = n.start()) {
    started.push(next.id);
    n.land(next.id);
  }
  expect(started).toEqual(["A", "C", "D"]);
  expect(startingOrder(tasks, new Map())).toEqual(started);
  expect(startingOrder(tasks, new Map([["A", "an earlier commit"]]))).toEqual(["C", "D"]);
});

test("failing tests go from task to task, and the last that needs them must make them pass", () => {
  const n = nightOf(tests("T"), task("A", { needs: ["T"] }), task("B", { needs: ["T"] }), task("Other"));
  expect(n.start()).toMatchObject({ id: "T", mayHold: "yes" });
  n.hold("T");
  expect(n.start()).toEqual({ id: "A", carries: ["T"], commits: ["h-T"], mayHold: "yes" });
  n.hold("A");
  expect(n.start()).toEqual({ id: "B", carries: ["T", "A"], commits: ["h-A"] });
  n.land("B");
  expect(n.data.entries.map(({ commit }) => commit)).toEqual(["c-B", "c-B", "c-B", undefined]);
});

test("in a list without needs, failing tests go to the next task, and the last may leave none", () => {
  const n = nightOf(task("T", { title: "Add tests for sums" }), task("A"), task("B"));
  expect(n.start().mayHold).toBe("if-only-tests");
  n.hold("T");
  expect(n.start()).toMatchObject({ id: "A", carries: ["T"], mayHold: "yes" });
  n.hold("A");
  expect(n.start()).toEqual({ id: "B", carries: ["T", "A"], commits: ["h-A"] });
});

test("work that was held side by side lands together, before the tests of the next phase begin", () => {
  const next = tests("U", { needs: ["A", "B"], section: ["Phase 2"] });
  const n = nightOf(
    tests("T"),
    task("A", { needs: ["T"] }),
    task("B", { needs: ["T"] }),
    next,
    task("C", { needs: ["U"] }),
  );
  n.hold(n.start().id);
  for (const { id } of [n.start(), n.start()]) n.hold(id);
  expect(n.start()).toEqual({ id: "B", carries: ["T", "A"], commits: ["h-A"], finishes: true });
  expect(n.start()).toBeUndefined();
  n.land("B");
  expect(n.start()).toMatchObject({ id: "U", carries: [] });
});

test.each([
  ["Write unit tests for the parser", true],
  ["[US2] Contract test for POST /users", true],
  ["Add a parser with tests", false],
  ["Make the tests pass", false],
])("whether %j writes tests is %s", (title, expected) => {
  expect(writesTests(task("A", { title }))).toBe(expected);
});

test("three stops in a row halt the night only if they have one cause", () => {
  const n = nightOf(...["A", "B", "C", "D", "E", "F", "G"].map((id) => task(id)));
  for (const detail of ["Which?", "Why?", "Why?"]) n.park(n.start().id, { detail });
  expect(haltingStops(n.data)).toBeUndefined();
  n.land(n.start().id);
  for (const count of [undefined, undefined, 3]) {
    n.park(n.start().id, { detail: "Why?" });
    expect(haltingStops(n.data)?.length).toBe(count);
  }
});

function randomFrom(seed: number) {
  let state = seed * 7919;
  return (below: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

test("whatever tasks and people do, every task lands once or is skipped, and never before its needs", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = randomFrom(seed);
    const ids = Array.from({ length: 2 + random(9) }, (_, at) => `T${at}`);
    const n = nightOf(
      ...ids.map((id, at) =>
        task(id, {
          needs: ids.slice(0, at).filter(() => random(3) === 0),
          expectsFailingTests: random(3) === 0,
          section: [`Phase ${Math.floor(at / 3)}`],
        }),
      ),
    );
    const withStatus = (...wanted: string[]) => n.data.entries.filter(({ status }) => wanted.includes(status));
    const parallel = 1 + random(3);
    for (let moves = 0; withStatus("done", "skipped").length < ids.length; moves++) {
      const next = withStatus("running").length < parallel ? n.start() : undefined;
      if (next && !next.finishes && n.entry(next.id).tries === 1 && !n.entry(next.id).messages.length) {
        const needs = n.entry(next.id).task.needs.map(n.entry);
        const isMet = ({ task, status }) => ["done", "skipped"].includes(status) || next.carries.includes(task.id);
        if (!needs.every(isMet)) throw new Error(`Seed ${seed} starts ${next.id} too early: ${n.statuses()}`);
      }
      if (next) continue;
      const open = withStatus("running", "blocked");
      if (open.length === 0 || moves > 500) throw new Error(`Seed ${seed} is stuck: ${n.statuses()}`);
      const { task, status, start } = open[random(open.length)];
      if (status === "blocked") n.command(["send", "retry", "skip"][random(3)], task.id, { text: "Go on" });
      else if (random(5) === 0) n.park(task.id);
      else if (start.mayHold && random(3) > 0) n.hold(task.id);
      else n.land(task.id);
    }
    expect(new Set(n.data.landed).size).toBe(n.data.landed.length);
  }
});
