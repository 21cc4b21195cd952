import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { BINARY, COUNT, hold, type Project } from "../harness.js";
import { notices, served, startService } from "./serving.js";

const EACH_SECOND = "* * * * * *";
const flow = (run: string) => JSON.stringify({ nodes: { only: { run, writes: ["**"] } } });

const fileOf = (p: Project, id: string) => join(p.runDirectory(""), "..", "schedules", `${id}.json`);
const stored = (p: Project, id: string) => JSON.parse(readFileSync(fileOf(p, id), "utf8"));
const skipped = (p: Project, id: string, why: RegExp) =>
  until(() => stored(p, id).firings.some(({ status, message }) => status === "skipped" && why.test(message)));

/** As if the machine had slept since `days` ago. */
function oversleep(p: Project, id: string, days: number) {
  const then = Math.floor(Date.now() / 60_000) * 60_000 - days * 86_400_000;
  writeFileSync(fileOf(p, id), JSON.stringify({ ...stored(p, id), nextAt: then, plannedAt: then }));
}

describe.concurrent("a schedule", { timeout: 300_000 }, () => {
  test("of the manual's recipe makes up its missed nights with one run, also under rival services", async ({
    onTestFinished,
  }) => {
    const agents = { fixer: { command: `${COUNT}; echo fixed > code.txt; echo "GOAL: complete"` } };
    const p = served(onTestFinished, { ".dogged/config.yaml": JSON.stringify({ agent: "fixer", agents }) });
    writeFileSync(join(p.env.PATH, "npm"), "grep -q fixed code.txt", { mode: 0o755 });
    const manual = readFileSync(new URL("../../../../docs/operations.md", import.meta.url), "utf8");
    const [, line = ""] = /^dogged (schedule add .*)$/m.exec(manual) ?? [];
    const words = (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
    expect((await p.run(words)).stdout).toContain("No service is running");
    const [{ id, next }] = await p.json("schedule", "list");
    expect(Date.parse(next) - Date.now()).toBeLessThanOrEqual(25 * 3_600_000);
    oversleep(p, id, 3);
    await Promise.all([startService(p), startService(p), startService(p)]);
    await until(() => stored(p, id).firings.some(({ status }) => status === "succeeded"));
    const [runs, [{ firings }]] = [await p.json("list"), await p.json("schedule", "list")];
    expect(runs).toMatchObject([{ status: "succeeded", labels: { schedule: id }, limits: { maxTimeMs: 7_200_000 } }]);
    expect([firings.at(-1).run, p.lines("starts")]).toEqual([runs[0].id, ["turn-1"]]);
    expect((await p.run(["schedule", "list"])).stdout).toContain(`succeeded  ${runs[0].id}`);
  });

  test("of the digest sends it to the notification targets, and starts no run", async ({ onTestFinished }) => {
    const p = served(onTestFinished, { "w.json": JSON.stringify({ nodes: { ask: { approval: "Good?" } } }) });
    await p.run(["run", "w.json", "--id", "r"]);
    expect((await p.run(["schedule", "add", "0 7 * * *", "--id", "d", "--", "digest", "--since", "12h"])).code).toBe(0);
    oversleep(p, "d", 1);
    await startService(p);
    await until(() => stored(p, "d").firings.some(({ status }) => status === "succeeded"));
    const [{ text }] = notices(p).filter(({ kind }) => kind === "digest");
    const command = ["-C", p.root, "approve", "r", "ask"];
    expect(text).toContain(`Good?\n    dogged ${command.join(" ")}\n`);
    expect((await p.run(command, { cwd: p.stage })).code).toBe(0);
    await p.run(["wait", "r"]);
    expect((await p.run(["digest", "--json"], { cwd: p.stage })).json().runs).toMatchObject([
      { project: p.root, id: "r", status: "succeeded" },
    ]);
  });

  test("is skipped while its run is at work or waits for a person, across a killed service", async ({
    onTestFinished,
  }) => {
    const nodes = { work: { run: `${COUNT}; ${hold()}` }, ask: { needs: "work", approval: "Good?" } };
    const p = served(onTestFinished, { "sub/w.json": JSON.stringify({ nodes }) });
    const first = await startService(p);
    const args = ["schedule", "add", EACH_SECOND, "--id", "s", "--", "run", "w.json"];
    expect((await p.run(args, { cwd: join(p.root, "sub") })).stdout).not.toContain("No service");
    await until(() => stored(p, "s").firings.length > 0);
    await first.kill();
    await startService(p);
    await skipped(p, "s", /is running/);
    p.release();
    await skipped(p, "s", /awaiting-approval, and waits for a person/);
    expect([(await p.json("list")).length, p.lines("starts").length]).toEqual([1, 1]);
    expect(await p.json("schedule", "remove", "s")).toEqual({ id: "s", removed: true });
    expect(await p.json("schedule", "list")).toEqual([]);
  });

  test("pauses after three failures with a notice, and goes on when it is resumed", async ({ onTestFinished }) => {
    const p = served(onTestFinished, { "w.json": flow(`${COUNT}; false`) });
    await p.run(["schedule", "add", EACH_SECOND, "--id", "s", "--", "run", "w.json"]);
    await startService(p);
    const notice = await until(() => notices(p).find(({ reason }) => reason === "schedule-paused"));
    expect(notice).toMatchObject({ id: "s", kind: "schedule", hint: expect.stringContaining("schedule resume s") });
    expect([await p.json("schedule", "list"), p.lines("starts").length]).toMatchObject([[{ status: "paused" }], 3]);
    p.write({ ".dogged/config.yaml": "chekcs: []\n" });
    expect(await p.json("schedule", "resume", "s")).toMatchObject({ status: "active", failures: 0 });
    const refusal = await until(() => notices(p).find(({ id, status }) => id === "s" && status === "failed"));
    expect(refusal.message).toMatch(/not started.*chekcs/);
    await p.run(["schedule", "remove", "s"]);
  });

  test("spends no more than its daily budget", async ({ onTestFinished }) => {
    const script = "export default async (ctx) => { for (const prompt of ['a', 'b']) await ctx.agent({ prompt }); };";
    const p = served(onTestFinished, { "s.mjs": script });
    // A zone in which it is about noon, so that no day ends during the test.
    const offset = new Date().getUTCHours() - 12;
    const own = ["--id", "s", "--daily-calls", "3", "--timezone", `Etc/GMT${offset < 0 ? "" : "+"}${offset}`];
    await p.run(["schedule", "add", EACH_SECOND, ...own, "--", "run", "s.mjs", "--agent-cmd", `${COUNT}; echo ok`]);
    await startService(p);
    await skipped(p, "s", /daily budget of calls is used up/);
    expect((await p.json("list")).map(({ status }) => status)).toEqual(["budget-limited", "succeeded"]);
    expect(p.lines("starts")).toHaveLength(3);
    await p.run(["schedule", "remove", "s"]);
  });

  test("of a backlog takes up only the tasks that are new each night", async ({ onTestFinished }) => {
    const task = (id: string) => `- [ ] ${id} Write it\n  - check: \`test -e ${id}.txt\`\n`;
    const p = served(onTestFinished, { "tasks.md": task("T1") });
    const agent = 'echo "$DOGGED_TASK" >> "$STAGE/starts"; echo x > "$DOGGED_TASK.txt"; echo "GOAL: complete"';
    await p.run(["schedule", "add", "0 0 29 2 *", "--id", "s", "--", "backlog", "tasks.md", "--agent-cmd", agent]);
    await startService(p);
    for (const [night, tasks] of [["T1"], ["T1"], ["T1", "T2"]].entries()) {
      p.write({ "tasks.md": tasks.map(task).join("") });
      oversleep(p, "s", 3 - night);
      await until(() => stored(p, "s").firings.filter(({ open }) => !open).length > night);
    }
    expect(stored(p, "s").firings.map(({ status }) => status)).toEqual(Array(3).fill("succeeded"));
    expect(p.lines("starts")).toEqual(["T1", "T2"]);
  });

  test("waits for a workspace that another run has, and then starts", async ({ onTestFinished }) => {
    const p = served(onTestFinished, { "held.json": flow(hold()), "w.json": flow(COUNT) });
    await p.run(["run", "held.json", "--detach"]);
    await p.run(["schedule", "add", "0 0 1 1 *", "--id", "s", "--", "run", "w.json"]);
    oversleep(p, "s", 1);
    await (await startService(p)).logged("only one run may write there");
    p.release();
    await until(() => stored(p, "s").firings[0].status === "succeeded");
    expect([p.lines("starts").length, stored(p, "s").failures]).toEqual([1, 0]);
  });
});

describe.concurrent("installing the service", () => {
  /** Stand-ins that write down what they are told, and a way to Dogged whose name needs every kind of quoting. */
  function machine(onFinished) {
    const p = served(onFinished);
    for (const name of ["systemctl", "launchctl"])
      writeFileSync(join(p.env.PATH, name), '#!/bin/sh\necho "$*" >> "$STAGE/told"\n', { mode: 0o755 });
    const link = join(p.base, `a b%h$HOME"'\\<&é`);
    symlinkSync(BINARY, link);
    const env = { ...p.env, PATH: `${p.env.PATH}:/opt/100%d "x":.`, DEPLOY_TOKEN: "correct-horse-battery" };
    const dogged = (...args: string[]) =>
      execFileSync(process.execPath, [link, "service", ...args], { cwd: p.root, env, encoding: "utf8" });
    return { p, dogged, link };
  }

  test("writes a unit that systemd accepts, starts it, and takes it away again", async ({ onTestFinished }) => {
    const { p, dogged } = machine(onTestFinished);
    const file = join(p.base, ".config/systemd/user/dogged.service");
    const unit = dogged("install", "--dry-run", "--manager", "systemd");
    expect([existsSync(file), existsSync(p.env.DOGGED_HOME), p.lines("told")]).toEqual([false, false, []]);
    expect(dogged("install", "--manager", "systemd")).toMatch(/loginctl enable-linger.*DEPLOY_TOKEN.*service\.env/s);
    expect(readFileSync(file, "utf8")).toBe(unit);
    expect(unit).toContain(`Environment="PATH=${p.env.PATH}:/opt/100%%d \\"x\\""\n`);
    expect(unit).toContain(`a b%%h$$HOME\\"'\\\\<&é" "service" "run"\n`);
    expect(unit).not.toContain("correct-horse");
    const env = { PATH: process.env.PATH, HOME: p.base, XDG_RUNTIME_DIR: p.stage };
    const verified = spawnSync("systemd-analyze", ["verify", "--user", file], { env, encoding: "utf8" });
    expect(verified).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(JSON.parse(dogged("status", "--json", "--manager", "systemd"))).toMatchObject({ installed: true, file });
    dogged("uninstall", "--manager", "systemd");
    expect(p.lines("told")).toEqual([
      ...["--user daemon-reload", "--user enable dogged.service", "--user restart dogged.service"],
      "--user disable --now dogged.service",
    ]);
    expect(existsSync(file)).toBe(false);
  });

  test("writes a launchd agent, and loads it anew when it is installed again", async ({ onTestFinished }) => {
    const { p, dogged } = machine(onTestFinished);
    const [folder, domain] = [join(p.base, "Library/LaunchAgents"), `gui/${process.getuid()}`];
    const file = join(folder, "local.dogged.service.plist");
    for (const _twice of [1, 2]) expect(dogged("install", "--manager", "launchd")).toContain("automatic login");
    expect(readFileSync(file, "utf8")).toContain(`a b%h$HOME"'\\&#60;&#38;é</string>`);
    dogged("uninstall", "--manager", "launchd");
    const loadAndUnload = [`bootstrap ${domain} ${file}`, `bootout ${domain}/local.dogged.service`];
    expect([p.lines("told"), readdirSync(folder)]).toEqual([[...loadAndUnload, ...loadAndUnload], []]);
  });
});
