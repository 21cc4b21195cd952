import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { openLog } from "@dogged/event-log";
import { systemClock, systemDisk } from "@dogged/system";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { findProject, RUN_FORMAT } from "../../src/index.js";
import { aborted, createWorld, stepOf } from "./world.js";

const TWO = { stages: [[{ sh: "mark a; echo é" }], [{ sh: "mark b; exit 1" }]] };

describe("the journal", () => {
  it("loses only a torn record, says so, and takes the next one whole", async () => {
    const world = await createWorld();
    await (await world.start(TWO)).done;
    const whole = await world.events();
    const path = world.lastSegment();
    truncateSync(path, readFileSync(path).length - 30);
    appendFileSync(path, Buffer.from("é").subarray(0, 1));
    expect((await world.runtime.status("r")).status).toBe("interrupted");
    expect((await world.resume()).status).toBe("failed");
    expect(world.warnings).toEqual([expect.stringContaining("torn record")]);
    const events = await world.events();
    expect(events.slice(0, -2)).toEqual(whole.slice(0, -1));
    expect(events.slice(-2).map(({ type }) => type)).toEqual(["run.resumed", "run.stopped"]);
    expect([world.marks("a").length, world.marks("b").length]).toEqual([1, 1]);
  });

  it("stops all work when a write fails, and a resume finishes it", async () => {
    const world = await createWorld();
    let full = false;
    const { open } = systemDisk;
    const spy = vi.spyOn(systemDisk, "open").mockImplementation(async (path, mode) => {
      const file = await open(path, mode);
      if (!path.endsWith(".jsonl")) return file;
      const write = file.write.bind(file);
      file.write = (data) =>
        full ? Promise.reject(Object.assign(new Error("ENOSPC: no space"), { code: "ENOSPC" })) : write(data);
      return file;
    });
    onTestFinished(() => spy.mockRestore());
    const ran = [];
    const work = stepOf(async (name, attempt) => {
      ran.push(name);
      if (attempt.resumed) return;
      if (name === "long") await aborted(attempt.signal);
      if (name === "first") full = true;
    });
    const drive = async (run) => {
      const step = (name) => run.step({ step: name, attempt: 1 }, work, name);
      await Promise.allSettled([step("long"), step("first").then(() => step("second"))]);
      return { status: "succeeded" };
    };
    const runtime = world.runtimeWith({ kind: { drive }, steps: [work] });
    await expect((await world.start({}, {}, runtime)).done).rejects.toMatchObject({
      code: "journal-failed",
      message: expect.stringContaining("ENOSPC"),
    });
    expect([ran, (await runtime.status("r")).status]).toEqual([["long", "first"], "interrupted"]);
    full = false;
    expect((await world.resume(runtime)).status).toBe("succeeded");
    expect(ran.slice(2)).toEqual(["long", "first", "second"]);
  });

  it("treats a missing journal as an error, never as a new run", async () => {
    const world = await createWorld();
    await (await world.start(TWO)).done;
    rmSync(world.paths().journal, { recursive: true });
    for (const act of [
      () => world.resume(),
      () => world.start(TWO),
      () => world.runtime.command("r", { type: "pause" }),
    ]) {
      await expect(act()).rejects.toMatchObject({ code: "journal-missing" });
    }
    expect((await world.runtime.list()).unreadable).toMatchObject([{ id: "r", error: { code: "journal-missing" } }]);
    await world.runtime.remove("r");
    expect(existsSync(world.paths().directory)).toBe(false);
  });

  it("refuses a run of a newer format, and leaves it as it is", async () => {
    const world = await createWorld();
    const log = await openLog(world.paths().journal, { schema: z.any() });
    await log.append({ type: "run.created", at: 1, format: RUN_FORMAT + 1 });
    await log.close();
    const files = readdirSync(world.paths().directory, { recursive: true });
    for (const act of [() => world.runtime.status("r"), () => world.resume(), () => world.start({})]) {
      await expect(act()).rejects.toMatchObject({ code: "newer-format" });
    }
    expect(readdirSync(world.paths().directory, { recursive: true })).toEqual(files);
  });
});

describe("the checkpoint", () => {
  it("loses nothing when it is damaged, deleted or of another version", async () => {
    const world = await createWorld();
    await (await world.start(TWO)).done;
    await world.runtime.command("r", { type: "send", text: "kept" });
    const state = await world.runtime.state("r");
    const { checkpoint } = world.paths();
    const upgraded = world.runtimeWith({ kind: { stateVersion: 2, initial: () => ({ told: ["refolded"] }) } });
    expect((await upgraded.status("r")).told).toEqual(["refolded", "kept"]);
    writeFileSync(checkpoint, readFileSync(checkpoint, "utf8").replace("kept", "lost"));
    expect(await world.runtime.state("r")).toEqual(state);
    rmSync(checkpoint);
    expect(await world.runtime.state("r")).toEqual(state);
  });

  it("is saved during a long run, and agrees with the journal", async () => {
    const world = await createWorld();
    const work = stepOf(async () => null);
    const drive = async (run) => {
      await Promise.all(
        Array.from({ length: 600 }, (_, index) => run.step({ step: `n${index}`, attempt: 1 }, work, null)),
      );
      await until(() => existsSync(world.paths().checkpoint));
      await run.step(
        { step: "sync", attempt: 1 },
        stepOf(async () => void expect(await world.runtime.state("r")).toEqual(run.state)),
        null,
      );
      return { status: "succeeded" };
    };
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [work] }));
    expect((await done).message).toBeUndefined();
  });

  it.each([
    ["once in a burst of events", 0, 1],
    ["again when a second has passed", 1000, 3],
  ])("is saved %s, and at the end", async (_, pauseMs, times) => {
    const world = await createWorld();
    let now = systemClock.now();
    const work = stepOf(async () => null);
    const drive = async (run) => {
      for (const burst of [1, 2, 3]) {
        for (let index = 0; index < 260; index++) await run.step({ step: `n${index}`, attempt: burst }, work, null);
        now += pauseMs;
      }
      return { status: "succeeded" };
    };
    const clock = { ...systemClock, now: () => now };
    await (await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [work], clock }))).done;
    expect(JSON.parse(readFileSync(world.paths().checkpoint, "utf8")).revision).toBe(times + 1);
  });
});

describe("the project", () => {
  it("is the same from a subfolder and from a linked worktree", async () => {
    const { root, scratch, env, project } = await createWorld();
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: root, env });
    writeFiles(root, { "src/deep/a.txt": "a" });
    git("init", "-q");
    git("add", ".");
    git("commit", "-qm", "start");
    git("worktree", "add", "-q", "--detach", join(scratch, "linked"));
    expect(await findProject(join(root, "src/deep"), env)).toEqual(project);
    expect(await findProject(join(scratch, "linked/src"), env)).toEqual({ ...project, root: join(scratch, "linked") });
    await expect(findProject(join(root, "nowhere"), env)).rejects.toMatchObject({ code: "missing-directory" });
  });

  it("is found outside git from a subfolder and from a run's artifact folder, once it has had a run", async () => {
    const world = await createWorld();
    const view = await (await world.start({})).done;
    mkdirSync(join(world.root, "sub"));
    for (const place of [join(world.root, "sub"), view.artifacts])
      expect(await findProject(place, world.env)).toEqual(world.project);
  });

  it("keeps its state from other users", async () => {
    const world = await createWorld();
    await (await world.start({ stages: [[{ agent: "echo a > a; echo done", prompt: "x".repeat(20_000) }]] })).done;
    await world.runtime.command("r", { type: "pause" }).catch((error) => expect(error.code).toBe("run-ended"));
    const inRuns = readdirSync(world.paths().directory, { recursive: true }).map((name) =>
      join(world.paths().directory, name),
    );
    const tops = readdirSync(world.project.directory).map((name) => join(world.project.directory, name));
    const paths = [world.home, world.project.directory, ...tops, ...inRuns];
    expect(inRuns.length).toBeGreaterThan(10);
    expect(paths.filter((path) => (lstatSync(path).mode & 0o077) !== 0)).toEqual([]);
  });
});
