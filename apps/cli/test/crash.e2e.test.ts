import { readFileSync } from "node:fs";
import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { crashMidTurn, FIX, goal, SLOW_FIX } from "./goals.js";
import { COUNT, hold, isAlive, project } from "./harness.js";

const parentOf = (pid: string) => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ")[1]);

describe.concurrent("after kill -9 of the runner", () => {
  test("the run is interrupted, and resume adopts the live turn", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = await crashMidTurn(p);
    expect(await p.json("status", "g")).toMatchObject({ status: "interrupted", hint: "dogged resume g" });
    expect((await p.run(["wait", "g"])).code).toBe(3);
    const resumed = p.start(["resume", "g", "--json"]);
    await until(() => resumed.output.stderr.includes("resumed"));
    expect(isAlive(agent)).toBe(true);
    p.release();
    expect((await resumed.done).json()).toMatchObject({ status: "succeeded", turns: 1, calls: 1 });
    expect(p.lines("starts")).toEqual(["turn-1"]);
    expect((await p.events("g")).filter(({ type }) => type === "run.stopped")).toHaveLength(1);
  });

  test("resume collects a turn that finished meanwhile, and counters survive", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const liar = `${COUNT}; [ "$DOGGED_STEP" != turn-3 ] || { ${hold()}; }; echo "GOAL: complete"`;
    const agent = await crashMidTurn(p, liar);
    p.release();
    await until(() => !isAlive(agent));
    expect(await p.json("resume", "g")).toMatchObject({ status: "blocked", reason: "max-rejections", rejections: 3 });
    expect(p.lines("starts")).toEqual(["turn-1", "turn-2", "turn-3"]);
  });

  test("what is left of a dead agent's tree is ended before the turn is retried", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const first = `sleep 600 & echo $! > "$STAGE/orphan"; ${hold()}`;
    const retry = `cat "/proc/$(cat "$STAGE/orphan")/stat" > "$STAGE/seen"; ${FIX}`;
    const agent = await crashMidTurn(p, `${COUNT}; if [ -e "$STAGE/orphan" ]; then ${retry}; else ${first}; fi`);
    for (const pid of [parentOf(agent), Number(agent)]) process.kill(pid, "SIGKILL");
    expect(isAlive(p.staged("orphan"))).toBe(true);
    expect(await p.json("resume", "g")).toMatchObject({ status: "succeeded", turns: 1 });
    expect(p.lines("starts")).toEqual(["turn-1", "turn-1"]);
    expect(p.staged("seen")).toMatch(/^$|\) Z /);
  });

  test("of many simultaneous resumes one proceeds, and the others exit 4", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await crashMidTurn(p);
    const codes: (number | null)[] = [];
    const all = Array.from({ length: 16 }, () => p.run(["resume", "g"]).then(({ code }) => codes.push(code)));
    await until(() => codes.length >= 15);
    p.release();
    await Promise.all(all);
    expect(codes).toEqual([...Array(15).fill(4), 0]);
    expect(p.lines("starts")).toEqual(["turn-1"]);
  });

  test("the orphan keeps the workspace until it is gone, and the crashed goal stays resumable", async ({
    onTestFinished,
  }) => {
    const p = project(onTestFinished);
    const agent = await crashMidTurn(p);
    const refused = await p.run([...goal(FIX, "--id", "next"), "--json"]);
    expect([refused.code, refused.json().error.code]).toEqual([4, "workspace-busy"]);
    expect((await p.json("list")).map(({ id }: { id: string }) => id)).toEqual(["g"]);
    const keeper = parentOf(agent);
    p.release();
    await until(() => !isAlive(keeper));
    expect(await p.json(...goal(`touch other; ${FIX}`, "--id", "next"))).toMatchObject({ status: "succeeded" });
    expect(await p.json("resume", "g")).toMatchObject({ status: "succeeded", calls: 1 });
  });

  test("an edited test is undone, while the user's later edit of another stays", async ({ onTestFinished }) => {
    const p = project(onTestFinished, { "a.test.js": "a", "b.test.js": "b" });
    const agent = await crashMidTurn(p, `echo cheat > a.test.js; ${SLOW_FIX}`);
    const keeper = parentOf(agent);
    p.release();
    await until(() => !isAlive(keeper));
    expect((await p.json("status", "g")).status).toBe("interrupted");
    p.write({ "b.test.js": "mine" });
    expect(await p.json("resume", "g")).toMatchObject({ status: "succeeded", undone: ["a.test.js"] });
    expect([p.read("a.test.js"), p.read("b.test.js")]).toEqual(["a", "mine"]);
  });

  test("cancel ends the orphan, and is final", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = await crashMidTurn(p);
    expect(await p.json("cancel", "g")).toMatchObject({ status: "cancelled" });
    expect(isAlive(agent)).toBe(false);
    expect((await p.run(["resume", "g"])).code).toBe(1);
    expect(p.lines("starts")).toEqual(["turn-1"]);
  });

  test("a message reaches exactly one later turn", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    const agent = `grep -c "use tabs" >> "$STAGE/heard"; echo "$DOGGED_STEP" > work
      case "$DOGGED_STEP" in turn-1) ${hold()}; echo more;; turn-2) echo more;; *) ${FIX};; esac`;
    await crashMidTurn(p, agent);
    for (const _repeat of [1, 2]) expect((await p.run(["send", "g", "use tabs", "--request-id", "k"])).code).toBe(0);
    p.release();
    expect(await p.json("resume", "g")).toMatchObject({ status: "succeeded", turns: 3 });
    expect(p.lines("heard")).toEqual(["0", "1", "0"]);
  });
});
