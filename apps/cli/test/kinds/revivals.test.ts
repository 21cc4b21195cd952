import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openDogged } from "@dogged/sdk";
import { currentProcess } from "@dogged/system";
import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { COUNT, hold, isAlive, type Project } from "../harness.js";
import { staged } from "./runs.js";
import { kill, notices, served, startService, statusOnce } from "./serving.js";

const parentOf = (pid: number) => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ")[1]);
const told = (p: Project, id: string) => until(() => notices(p).find((notice) => notice.id === id));
const revivals = async (p: Project, id: string) => (await p.events(id)).filter(({ revivedBy }) => revivedBy);

/** Does the next of four pieces of work, once it is let go. */
const PIECES = `n=$(cat "$STAGE/finished" 2>/dev/null | wc -l); echo "$n $$" >> "$STAGE/starts"
while [ -d "$STAGE" ] && [ ! -e "$STAGE/go-$n" ]; do sleep 0.05; done
echo "$n" > "piece-$n.txt"; echo "$n" >> "$STAGE/finished"; echo "piece $n"`;
const FOUR = [0, 1, 2, 3];
const chain = Object.fromEntries(
  FOUR.map((n) => [`n${n}`, { prompt: "work", role: "implementer", needs: n ? [`n${n - 1}`] : [] }]),
);
const loop =
  "export default async (ctx) => { for (const n of [0, 1, 2, 3]) await ctx.agent({ prompt: 'work ' + n }); };";

const KINDS: Record<string, (p: Project) => string[]> = {
  goal: () => [
    ...["goal", "work", "--check", "test -e piece-3.txt"],
    ...["--agent-cmd", `${PIECES}; [ $n -lt 3 ] || echo "GOAL: complete"`],
  ],
  workflow: (p) => ["run", staged(p, "w.json", JSON.stringify({ nodes: chain })), "--agent-cmd", PIECES],
  backlog: (p) => {
    const tasks = FOUR.map((n) => `- [ ] T${n} Piece ${n}\n  - check: \`test -e piece-${n}.txt\`\n`).join("");
    return ["backlog", staged(p, "tasks.md", tasks), "--agent-cmd", `${PIECES}; echo "GOAL: complete"`];
  },
  script: (p) => ["run", staged(p, "s.mjs", loop), "--agent-cmd", PIECES],
};

const heldGoal = (id: string, more = "") => [
  ...["goal", "work", "--id", id, "--check", "test -e done.txt", "--detach", "--agent-cmd"],
  `${COUNT}; ${hold()}; ${more} echo done > done.txt; echo "GOAL: complete"`,
];

/** Starts a run in the background, and gives its runner and its agent once that holds. */
async function held(p: Project, args: string[], env = {}) {
  rmSync(join(p.stage, "holding"), { force: true });
  const { pid } = (await p.run([...args, "--json"], { env })).json();
  return { runner: pid as number, agent: Number(await p.reached("holding")) };
}

describe.concurrent("the service", { timeout: 300_000 }, () => {
  test.for(Object.keys(KINDS))(
    "finishes a %s whose runner, keeper and agent are killed, and repeats no finished call",
    async (kind, { onTestFinished }) => {
      const p = served(onTestFinished);
      const service = await startService(p);
      let { pid: runner } = await p.json(...KINDS[kind](p), "--id", "r", "--detach");
      const started = (count: number) => until(() => Number(p.lines("starts")[count - 1]?.split(" ")[1]));
      const revived = async () => ({ pid: runner } = await statusOnce(p, "r", (status) => status === "running"));
      p.release("go-0");

      const adopted = await started(2);
      await kill(runner);
      await revived();
      expect(isAlive(adopted)).toBe(true);
      p.release("go-1");

      await kill(runner, parentOf(await started(3)));
      await revived();
      await started(4);
      p.release("go-2");

      // As in a power cut.
      const last = await started(5);
      await service.kill();
      await kill(runner, parentOf(last), -last);
      await startService(p);
      await started(6);
      p.release("go-3");

      expect(await told(p, "r")).toMatchObject({ status: "succeeded" });
      expect(p.lines("starts").map((line) => line[0])).toEqual(["0", "1", "2", "2", "3", "3"]);
      expect([p.lines("finished"), notices(p).length]).toEqual([["0", "1", "2", "3"], 1]);
      expect(await revivals(p, "r")).toMatchObject(Array(3).fill({ type: "run.resumed", revivedBy: "service" }));
    },
  );

  test("leaves alone what came before it, what a person paused, and what waits for one", async ({ onTestFinished }) => {
    const asking = JSON.stringify({ nodes: { ask: { approval: "May I?" } } });
    const p = served(onTestFinished, { "ask.json": asking });
    const apart = (id: string) => [...heldGoal(id), "--worktree"];
    await kill((await held(p, apart("before"))).runner);
    const rivals = [await startService(p), await startService(p)];
    expect(rivals[1].output.stdout).toContain(`Process ${rivals[0].child.pid} is already the service`);
    await held(p, apart("paused"));
    await p.run(["pause", "paused"]);
    await p.run(["run", "ask.json", "--id", "asking"]);
    const { runner } = await held(p, apart("after"));
    await rivals[0].kill();
    expect(isAlive(runner)).toBe(true);
    await kill(runner);
    await rivals[1].logged("after: revived");
    expect(Object.fromEntries((await p.json("list")).map(({ id, status }) => [id, status]))).toEqual({
      ...{ before: "interrupted", paused: "paused", asking: "awaiting-approval", after: "running" },
    });
    expect(await p.json("service", "status")).toMatchObject({
      ...{ installed: false, running: true, pid: rivals[1].child.pid },
      leftAlone: [{ id: "before", project: p.root }],
    });
    rivals[1].child.kill("SIGTERM");
    expect([(await rivals[1].done).code, (await p.json("status", "after")).status]).toEqual([0, "running"]);
  });

  test("resumes a run that SIGTERM paused only once the machine has restarted", async ({ onTestFinished }) => {
    const p = served(onTestFinished);
    await startService(p);
    const apart = (id: string) => [...heldGoal(id), "--worktree"];
    const { runner } = await held(p, apart("now"));
    process.kill(runner, "SIGTERM");
    await until(() => !isAlive(runner));
    const pause = (await p.events("now")).find(({ type }) => type === "command.applied").command;
    expect(pause).toEqual({ type: "pause", terminatedIn: currentProcess().boot });
    await held(p, apart("earlier"));
    const { runtime } = await openDogged({ cwd: p.root, env: p.env });
    await runtime.command("earlier", { ...pause, terminatedIn: "an earlier boot" });
    p.release();
    expect([(await told(p, "earlier")).status, (await p.json("status", "now")).status]).toEqual([
      "succeeded",
      "paused",
    ]);
  });

  test("keeps the wake time of a run that was waiting", async ({ onTestFinished }) => {
    const script = `export default async (ctx) => { await ctx.sleep("1h"); };`;
    const p = served(onTestFinished, { "nap.mjs": script });
    const service = await startService(p);
    await p.run(["run", "nap.mjs", "--id", "r", "--detach"]);
    const { pid, wakeAt } = await statusOnce(p, "r", (status) => status === "waiting");
    await kill(pid);
    await service.logged("r: revived");
    expect(await p.json("status", "r")).toMatchObject({ status: "waiting", wakeAt });
  });

  test("gives up a run that keeps dying, with a notice", async ({ onTestFinished }) => {
    const p = served(onTestFinished, { "die.mjs": 'export default () => process.kill(process.pid, "SIGKILL");' });
    await startService(p);
    await p.run(["run", "die.mjs", "--id", "r"]);
    expect(await told(p, "r")).toMatchObject({ status: "blocked", reason: "keeps-dying" });
    expect([(await p.json("status", "r")).reason, (await revivals(p, "r")).length]).toEqual(["keeps-dying", 5]);
  });

  test("tells once of a death that is too old, and of one whose project is gone", async ({ onTestFinished }) => {
    const p = served(onTestFinished, { ".dogged/config.yaml": "service: { reviveWithin: 1ms }\n" });
    const first = await startService(p);
    await kill((await held(p, heldGoal("old"))).runner);
    expect(await told(p, "old")).toMatchObject({ status: "interrupted", hint: "dogged resume old" });
    await first.logged("old: not revived");
    first.child.kill("SIGTERM");
    await first.done;
    p.write({ "../other/.dogged/keep": "" });
    const other = join(p.base, "other");
    await kill((await held(p, ["-C", other, ...heldGoal("lost")])).runner);
    rmSync(other, { recursive: true });
    await startService(p);
    expect((await told(p, "lost")).message).toContain(`${other} does not exist`);
    expect([notices(p).length, (await p.json("status", "old")).status]).toEqual([2, "interrupted"]);
  });

  test("stops a run that reads a variable that it lacks, and revives one once it is supplied", async ({
    onTestFinished,
  }) => {
    const p = served(onTestFinished);
    const env = { DEPLOY_TOKEN: "correct-horse-battery" };
    const needy = (id: string) => [...heldGoal(id, 'echo "$DEPLOY_TOKEN" | wc -c >> "$STAGE/lengths";'), "--worktree"];
    await startService(p);
    const first = await held(p, needy("first"), env);
    await kill(first.runner, parentOf(first.agent), -first.agent);
    const { message } = await told(p, "first");
    expect(message).toMatch(/DEPLOY_TOKEN.*\.config\/dogged\/service\.env/);
    expect(await p.json("status", "first")).toMatchObject({ status: "blocked", reason: "missing-variable", message });

    p.write({ "../.config/dogged/service.env": `\ufeffDEPLOY_TOKEN="${env.DEPLOY_TOKEN}"\r\n` });
    const second = await held(p, needy("second"), env);
    await kill(second.runner, parentOf(second.agent), -second.agent);
    p.release();
    expect([(await told(p, "second")).status, p.lines("lengths")]).toEqual(["succeeded", ["22"]]);
    expect(() => execFileSync("grep", ["-r", env.DEPLOY_TOKEN, p.env.DOGGED_HOME])).toThrow();
  });

  test("has a revived run that goes wrong say which variables it was without", async ({ onTestFinished }) => {
    const agent = `${hold()}; [ -n "$MODEL_API_KEY" ] || { echo "no key" >&2; exit 1; }`;
    const p = served(onTestFinished, { "agent.sh": agent });
    await startService(p);
    const args = ["goal", "work", "--id", "r", "--check", "true", "--agent-cmd", "sh agent.sh", "--max-failures", "2"];
    const { runner, agent: pid } = await held(p, [...args, "--detach"], { MODEL_API_KEY: "correct-horse-battery" });
    const shell = readFileSync(`/proc/${parentOf(pid)}/comm`, "utf8").trim() === "sh" ? parentOf(pid) : pid;
    await kill(runner, parentOf(shell), -shell);
    p.release();
    expect((await told(p, "r")).message).toMatch(/under the service, without MODEL_API_KEY.*service\.env/);
  });
});
