import { readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fakeClock, type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { chatTools, openDogged } from "../src/index.js";
import { askPlugin, installZod } from "./plugin-project.js";

const FLOW = JSON.stringify({ args: { note: { default: "" } }, nodes: { only: { run: 'echo "$REGION"' } } });
const GOAL = ["goal", "work", "--agent-cmd", "true", "--check", "true"];

async function project(onFinished: OnFinished, config = "") {
  const base = scratchDirectory(onFinished);
  const cwd = join(base, "project");
  writeFiles(cwd, { "w.json": FLOW, "bad.json": "{}", ".dogged/config.yaml": config, ".dogged/ask.mjs": askPlugin() });
  installZod(cwd);
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state"), REGION: "eu" };
  const warnings: string[] = [];
  const open = (more = {}) =>
    openDogged({ cwd, env, clock: fakeClock(), onWarning: (message) => warnings.push(message), ...more });
  return { base, cwd, env, open, warnings, dogged: await open() };
}

describe.concurrent("a schedule", () => {
  test.for([
    [["status", "last"], "no command that starts a run"],
    [["resume", "last"], "no command that starts a run"],
    [["goal work --check true"], "no command that starts a run"],
    [[...GOAL, "--chekc", "x"], "Unknown option '--chekc'. Did you mean --check?"],
    [[...GOAL, "--max-time", "soon"], "Expected a duration"],
    [[...GOAL, "--id", "same"], "cannot have --id"],
    [["goal", "-", "--check", "true"], "no standard input"],
    [["goal", "work", "--agent-cmd", "true"], "check"],
    [["run", "gone.yaml"], "gone.yaml"],
    [["run", "bad.json"], "nodes"],
    [["run", "w.json", "--dry-run"], "starts no run"],
    [["run", "w.json", "--arg", "deploy_token=correct-horse"], "secrets are never stored"],
    [["run", "w.json", "--arg=deploy_token=correct-horse"], "secrets are never stored"],
    [["run", "w.json", "--arg", `note=ghp_${"a1".repeat(18)}`], "secrets are never stored"],
    [[...GOAL, "--check", "curl https://hooks.slack.com/services/T0/B0/x"], "secrets are never stored"],
  ] as const)("of %j is refused when it is added", async ([args, cause], { onTestFinished }) => {
    const { dogged } = await project(onTestFinished);
    await expect(dogged.scheduleAdd({ cron: "@daily", args })).rejects.toThrow(cause);
    expect([await dogged.scheduleList(), await dogged.list()]).toEqual([[], []]);
  });

  test("is refused the value of a secret that this shell or the service has", async ({ onTestFinished }) => {
    const { base, env, open } = await project(onTestFinished);
    const [CHAT_WEBHOOK, token] = ["https://chat.example.com/hooks/abc", "correct-horse"];
    writeFiles(base, { ".config/dogged/service.env": `DEPLOY_TOKEN=${token}\n` });
    const dogged = await open({ env: { ...env, CHAT_WEBHOOK } });
    const add = (word: string) => dogged.scheduleAdd({ cron: "@daily", args: [...GOAL, "--check", `echo ${word}`] });
    for (const value of [CHAT_WEBHOOK, token]) await expect(add(value)).rejects.toThrow("secrets are never stored");
    expect((await add("$CHAT_WEBHOOK $DEPLOY_TOKEN")).status).toBe("active");
  });

  test("is told of a variable that only the script of a command reads", async ({ onTestFinished }) => {
    const { cwd, dogged } = await project(onTestFinished);
    writeFiles(cwd, { "t.sh": 'echo "$REGION"', "t.json": JSON.stringify({ nodes: { t: { run: "sh t.sh" } } }) });
    const goal = [...GOAL, "--check", "sh t.sh"];
    for (const args of [["run", "t.json"], goal])
      expect((await dogged.scheduleAdd({ cron: "@daily", args })).warnings.join()).toContain("It reads REGION");
  });

  test("is refused a daily budget that its agent cannot report", async ({ onTestFinished }) => {
    const { dogged } = await project(onTestFinished);
    await expect(dogged.scheduleAdd({ cron: "@daily", args: GOAL, daily: { cost: 1 } })).rejects.toThrow("its cost");
  });

  test("takes a plugin's command, and keeps to its time zone", async ({ onTestFinished }) => {
    const { dogged } = await project(onTestFinished, "plugins: ./ask.mjs\n");
    const added = await dogged.scheduleAdd({ cron: "0 2 * * *", timezone: "Asia/Tokyo", args: ["dogged", "ask"] });
    expect(added).toMatchObject({ args: ["ask"], next: "2030-01-01T17:00:00.000Z", nextLocal: "2030-01-02 02:00:00" });
  });

  test("is added, listed and removed by a chat, which is told what it lacks", async ({ onTestFinished }) => {
    const { dogged } = await project(onTestFinished);
    const call = (verb: string, args = {}) =>
      chatTools(dogged)
        .find(({ name }) => name === `dogged_schedule_${verb}`)
        .call(args, { dogged });
    const request = { cron: "0 2 * * *", id: "nightly", args: ["run", "w.json"] };
    expect((await call("add", request)).text).toMatch(/nightly.*No service is running.*It reads REGION/s);
    expect((await call("add", request)).data).toMatchObject({ error: { code: "schedule-exists" } });
    expect((await call("list")).text).toMatch(/nightly {2}active.*run w\.json/s);
    expect((await call("remove", { id: "night" })).text).toBe("Removed the schedule nightly.");
    expect((await call("remove", { id: "../x" })).data).toMatchObject({ error: { code: "unknown-schedule" } });
  });

  test("cannot be added by a run's own step", async ({ onTestFinished }) => {
    const { open, env } = await project(onTestFinished);
    const step = await open({ env: { ...env, DOGGED_RUN_ID: "r" } });
    await expect(step.scheduleAdd({ cron: "@daily", args: GOAL })).rejects.toMatchObject({ code: "not-for-workers" });
  });

  test("follows its project's move, and one that is damaged spoils no other", async ({ onTestFinished }) => {
    const { dogged, open, base, cwd, warnings } = await project(onTestFinished);
    const files = readdirSync(cwd);
    for (const id of ["a", "b"]) await dogged.scheduleAdd({ cron: "@daily", id, args: GOAL });
    expect(readdirSync(cwd)).toEqual(files);
    writeFileSync(join(dogged.runtime.host.project.directory, "schedules", "a.json"), "{");
    renameSync(cwd, join(base, "moved"));
    const moved = await open({ cwd: join(base, "moved") });
    expect(await moved.scheduleList()).toMatchObject([{ id: "b" }]);
    expect(warnings[0]).toMatch(/a\.json is damaged.*schedule remove a/);
    expect(await moved.scheduleRemove({ schedule: "a" })).toEqual({ id: "a", removed: true });
  });
});
