import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { crashMidTurn, FIX, goal } from "./goals.js";
import { COUNT, hold, project } from "./harness.js";

describe.concurrent("list and status from saved views", () => {
  test("print what the journal gives, with secrets masked, and mend a lost or torn view", async ({
    onTestFinished,
  }) => {
    const it = project(onTestFinished);
    await it.run(goal(`echo "the key is hunter2hunter2"; ${FIX}`));
    const file = join(it.runDirectory("g"), "view.json");
    const env = { MY_TOKEN: "hunter2hunter2" };
    const show = async (...args: string[]) => (await it.run(args, { env })).stdout;
    const saved = await Promise.all([show("status", "last"), show("status", "g", "--json"), show("list", "--json")]);
    expect(saved.join()).toContain("the key is [redacted]");
    expect(saved.join()).not.toContain("hunter2");

    rmSync(file);
    expect(await show("status", "g")).toBe(saved[0]);
    writeFileSync(file, '{"version":1,"dir');
    expect([await show("status", "g", "--json"), await show("list", "--json")]).toEqual(saved.slice(1));
    expect(JSON.parse(readFileSync(file, "utf8")).view.status).toBe("succeeded");
  });

  test("load no schema, and neither do help and the digest", async ({ onTestFinished }) => {
    const probe = `process.on("exit", () => console.error(Object.keys(require.cache).some((file) =>
      file !== __filename && require("node:fs").readFileSync(file, "utf8").includes("$ZodError"))));`;
    const it = project(onTestFinished, { "probe.cjs": probe });
    await it.run(goal(FIX));
    const env = { NODE_OPTIONS: "--require ./probe.cjs" };
    const loadsZod = async (line: string) => JSON.parse((await it.run(line.split(" "), { env })).stderr);
    const loaded = await Promise.all(["--help", "list", "status g", "digest", "report g"].map(loadsZod));
    expect(loaded).toEqual([false, false, false, false, true]);
  });

  test("are not used once the run has moved on", async ({ onTestFinished }) => {
    const it = project(onTestFinished);
    const agent = `${COUNT}; if [ "$DOGGED_STEP" = turn-1 ]; then echo "GOAL: blocked why"; else ${hold()}; fi`;
    expect((await it.run(goal(agent))).code).toBe(3);
    expect(existsSync(join(it.runDirectory("g"), "view.json"))).toBe(true);
    it.start(["resume", "g"]);
    await it.reached("holding");
    expect(await Promise.all([it.json("status", "g"), it.json("list")])).toMatchObject([
      { status: "running" },
      [{ status: "running" }],
    ]);
  });

  test("leave out no run that has none", async ({ onTestFinished }) => {
    const it = project(onTestFinished);
    await it.run(goal('echo "GOAL: blocked why"', "--id", "earlier"));
    await crashMidTurn(it);
    expect(await it.json("list")).toMatchObject([{ status: "interrupted" }, { status: "blocked" }]);
  });
});
