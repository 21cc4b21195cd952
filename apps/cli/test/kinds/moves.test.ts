import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { OnFinished } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { crashMidTurn, FIX, goal, SLOW_FIX } from "../goals.js";
import { COUNT, hold, project } from "../harness.js";

const FILES = {
  "src/a.txt": "a\n",
  "flow.yaml": `nodes:
  first: { run: '${COUNT}; echo one > one' }
  second: { needs: [first], isolate: true, writes: [two], run: 'test ! -e "$STAGE/fail" && { ${hold()}; cp one two; }' }
`,
  "flow.mjs": `export default async (ctx) => {
  await ctx.run(${JSON.stringify(`${COUNT}; echo one > one`)});
  await ctx.agent({ prompt: "go", worktree: true });
  await ctx.run("cp two three");
};
`,
};

/** A project with a commit, whose folder and state can be moved about. */
function movable(onFinished: OnFinished, { git = true } = {}) {
  const it = project(onFinished, FILES);
  // The harness cleans up from the project's first folder.
  onFinished(() => void mkdirSync(it.root, { recursive: true }));
  if (git) {
    it.git("add", ".");
    it.git("commit", "--quiet", "-m", "files");
  } else rmSync(join(it.root, ".git"), { recursive: true });
  const at = { root: it.root, home: it.env.DOGGED_HOME };
  const move = (what: keyof typeof at, name: string) => {
    renameSync(at[what], join(it.base, name));
    at[what] = join(it.base, name);
  };
  const runIn = (cwd: string, ...args: string[]) => it.run(args, { cwd, env: { DOGGED_HOME: at.home } });
  const state = () => join(at.home, "projects", readdirSync(join(at.home, "projects"))[0]);
  const sh = (command: string, cwd = at.root) =>
    execFileSync("/bin/sh", ["-c", command], { cwd, env: it.env, encoding: "utf8" });
  return {
    ...{ it, at, move, runIn, state, sh },
    run: (...args: string[]) => runIn(at.root, ...args),
    ids: async (cwd = at.root) => (await runIn(cwd, "list", "--json")).json().map(({ id }: { id: string }) => id),
    has: (path: string) => existsSync(join(at.root, path)),
    worktree: () => join(state(), "worktrees", readdirSync(join(state(), "worktrees"))[0]),
    /** Leaves the record as the first release wrote it. */
    forgetIdentity: () => writeFileSync(join(state(), "project.json"), JSON.stringify({ root: at.root })),
    /** Runs the command at the end of a hint. */
    follow: (stderr: string) => sh(/: (mv .*)$/m.exec(stderr)?.[1] ?? "false"),
    /** Moves the project as `mv` does between file systems. */
    copyAway(name: string) {
      cpSync(at.root, join(it.base, name), { recursive: true });
      rmSync(at.root, { recursive: true });
      at.root = join(it.base, name);
    },
    async crash(...args: string[]) {
      const runner = it.start(args);
      await it.reached("holding");
      runner.child.kill("SIGKILL");
      await runner.done;
    },
  };
}
type Movable = ReturnType<typeof movable>;

const OK = { code: 0 };

function moveBoth(p: Movable) {
  p.move("root", "it's (renamed)");
  p.move("home", "other state");
}

const MOVES: Record<string, (p: Movable) => unknown> = {
  "the project is renamed": (p) => p.move("root", "renamed"),
  "the state folder is moved": (p) => p.move("home", "moved"),
  "both move, and then move again": async (p) => {
    moveBoth(p);
    await p.run("list");
    p.move("root", "third");
    p.move("home", "third-state");
  },
  "both move, and then move back": async (p) => {
    moveBoth(p);
    await p.run("list");
    p.move("root", "repo");
    p.move("home", "state");
  },
  "both move, with a record that has only the root": (p) => {
    p.forgetIdentity();
    moveBoth(p);
  },
  "the state folder is moved, and git prunes the worktree": (p) => {
    p.move("home", "moved");
    p.sh("git worktree prune");
  },
  "both move, and a crash cuts the repair short": (p) => {
    const record = JSON.parse(readFileSync(join(p.state(), "project.json"), "utf8"));
    moveBoth(p);
    const movingFrom = [{ root: record.root, directory: record.directory }];
    const begun = { ...record, root: p.at.root, directory: p.state(), movingFrom };
    writeFileSync(join(p.state(), "project.json"), JSON.stringify(begun));
  },
};

describe.concurrent("a goal's worktree can be seen, checked and applied after", () => {
  test.for(Object.keys(MOVES))("%s", async (name, { onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX, "--worktree"));
    await MOVES[name](p);

    const [ids, status, diff] = await Promise.all([p.ids(), p.run("status", "g", "--json"), p.run("diff", "g")]);
    expect(ids).toEqual(["g"]);
    expect(status.stdout).toContain(p.worktree());
    expect(diff.stdout).toContain("fixed");
    expect(p.sh("git status --short", p.worktree())).toBe("?? fixed\n");
    expect(p.sh("git worktree list --porcelain").match(/(?<=^worktree ).*/gm)).toEqual([p.at.root, p.worktree()]);
    expect(await p.run("verify", "g")).toMatchObject(OK);
    expect(await p.run("apply", "g")).toMatchObject(OK);
    expect(p.has("fixed")).toBe(true);
    expect(p.sh("git worktree list").trim().split("\n")).toHaveLength(1);
  });
});

describe.concurrent("after a move", () => {
  test("a project outside git is found from a subfolder, and its goal is applied", async ({ onTestFinished }) => {
    const p = movable(onTestFinished, { git: false });
    await p.run(...goal(FIX, "--worktree"));
    moveBoth(p);
    expect(await p.ids(join(p.at.root, "src"))).toEqual(["g"]);
    expect(readFileSync(join(p.worktree(), ".git/dogged-main-root"), "utf8")).toBe(`${p.at.root}\n`);
    expect(await p.run("apply", "g")).toMatchObject(OK);
    expect(p.has("fixed")).toBe(true);
  });

  test("a goal is rewound and collected in the new place", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX));
    moveBoth(p);
    expect((await p.run("logs", "g")).stdout).toContain("GOAL: complete");
    expect(await p.run("rewind", "g", "start")).toMatchObject(OK);
    expect([p.has("fixed"), existsSync(p.it.root), existsSync(p.it.env.DOGGED_HOME)]).toEqual([false, false, false]);
    expect((await p.run("gc", "--older-than", "1ms", "--unfinished", "--json")).json().removed).toEqual(["g"]);
  });

  test("an interrupted goal takes up the turn that was at work", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await crashMidTurn(p.it, SLOW_FIX);
    p.move("root", "renamed");
    p.it.release();
    expect(await p.run("resume", "g")).toMatchObject(OK);
    expect([p.has("fixed"), p.it.lines("starts")]).toEqual([true, ["turn-1"]]);
  });

  test("an interrupted workflow goes on, and repeats no finished node", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.crash("run", "flow.yaml", "--id", "w");
    moveBoth(p);
    p.it.release();
    expect(await p.run("resume", "w")).toMatchObject(OK);
    expect([p.has("two"), p.it.lines("starts").length]).toEqual([true, 1]);
  });

  test("a rerun repeats only the node that failed", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    p.it.release("fail");
    await p.run("run", "flow.yaml", "--id", "w");
    moveBoth(p);
    rmSync(join(p.it.stage, "fail"));
    p.it.release();
    expect(await p.run("rerun", "w")).toMatchObject(OK);
    expect([p.has("two"), p.it.lines("starts").length]).toEqual([true, 1]);
  });

  test("an interrupted script goes on, and repeats no finished call", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.crash("run", "flow.mjs", "--id", "s", "--agent-cmd", `${hold()}; cp one two; echo done`);
    moveBoth(p);
    p.it.release();
    expect(await p.run("resume", "s")).toMatchObject(OK);
    expect([p.has("three"), p.it.lines("starts").length]).toEqual([true, 1]);
  });

  test("a new run works in a checkout at the former path", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX));
    p.move("root", "main");
    await p.run("clear", "g");
    p.sh("git worktree add --quiet ../repo");
    await p.runIn(p.it.root, ...goal(FIX));
    expect(await p.run("rewind", "g", "start")).toMatchObject(OK);
    expect([p.it.exists("fixed"), p.has("fixed")]).toEqual([false, true]);
  });
});

describe.concurrent("runs stay with their project, and do not go to", () => {
  test("a copy, wherever the original is", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX, "--worktree"));
    const copy = join(p.it.base, "copy");
    cpSync(p.at.root, copy, { recursive: true });
    expect(await p.runIn(copy, "list", "--json")).toMatchObject({ stdout: "[]\n", stderr: "" });
    p.move("root", "renamed");
    cpSync(copy, p.it.root, { recursive: true });
    expect([await p.ids(copy), await p.ids(p.it.root), await p.ids()]).toEqual([[], [], ["g"]]);
  });

  test("a new project at the former path, which has its own", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX));
    p.move("root", "renamed");
    mkdirSync(p.it.root);
    await p.runIn(p.it.root, ...goal(FIX, "--id", "new"));
    expect([await p.ids(p.it.root), await p.ids(), await p.ids(p.it.root)]).toEqual([["new"], ["g"], ["new"]]);
  });

  test("a new project after theirs was deleted", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX));
    rmSync(p.at.root, { recursive: true });
    for (const folder of [join(p.it.base, "other"), p.at.root]) {
      mkdirSync(folder);
      expect(await p.ids(folder)).toEqual([]);
    }
  });
});

describe.concurrent("a project that was copied and deleted", () => {
  test("keeps its runs if it is back at its path", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX));
    p.copyAway("backup");
    p.copyAway("repo");
    expect(await p.ids()).toEqual(["g"]);
  });

  test("is told the command that gets its runs back", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX, "--worktree"));
    p.copyAway("it's far");
    const [list, apply] = await Promise.all([p.run("list"), p.run("apply", "g")]);
    for (const { stderr } of [list, apply]) expect(stderr).toContain(`was at ${p.it.root} has`);
    p.follow(apply.stderr);
    expect(await p.run("apply", "g")).toMatchObject(OK);
    expect(p.has("fixed")).toBe(true);
  });

  test("can change between its former runs and those that it has made since", async ({ onTestFinished }) => {
    const p = movable(onTestFinished);
    await p.run(...goal(FIX));
    p.copyAway("far");
    await p.run(...goal(FIX, "--id", "new"));
    p.follow((await p.run("status", "g")).stderr);
    expect(await p.ids()).toEqual(["g"]);
    p.follow((await p.run("status", "new")).stderr);
    expect(await p.ids()).toEqual(["new"]);
  });
});
