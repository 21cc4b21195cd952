import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { readJsonLines } from "@dogged/system";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { lowerGuards, raiseGuards } from "../src/guards.js";
import { filesIn } from "../src/job.js";
import { findPrograms } from "../src/machine.js";
import { findNested } from "../src/nested-settings.js";
import { repositoryOf } from "../src/repository.js";

function scratch(...folders: string[]) {
  const root = scratchDirectory(onTestFinished);
  const at = (path: string) => join(root, path);
  for (const folder of folders) mkdirSync(at(folder), { recursive: true });
  return at;
}

describe("a guard", () => {
  function guarded(name: string) {
    const at = scratch("work", "one", "two");
    const job = {
      state: at("state"),
      workspace: at("work"),
      guards: [{ path: at(`work/${name}`), isFolder: !name.includes(".json") }],
    };
    const raise = (process: string) => raiseGuards(job, at(process));
    const lower = (process: string, late = false) => lowerGuards(job, at(process), late);
    return { at, raise, lower, notices: () => readJsonLines(filesIn(at("one")).notices).join("\n") };
  }

  it("keeps an empty folder until the last process that relies on it has ended", async () => {
    const { at, raise, lower } = guarded(".agent");
    expect([await raise("one"), await raise("two")]).toEqual([[at("work/.agent")], [at("work/.agent")]]);
    await lower("one");
    expect(existsSync(at("work/.agent"))).toBe(true);
    await lower("two");
    expect(existsSync(at("work/.agent"))).toBe(false);
  });

  it.each(["was there before", "has been filled"])("leaves a folder that %s", async (way) => {
    const { at, raise, lower } = guarded(".agent");
    if (way === "was there before") mkdirSync(at("work/.agent"));
    await raise("one");
    if (way === "has been filled") writeFileSync(at("work/.agent/mine"), "");
    await lower("one");
    expect(existsSync(at("work/.agent"))).toBe(true);
  });

  it("puts no file in an absent one's place, and moves out one that was made", async () => {
    const { at, raise, lower, notices } = guarded("agent.json");
    expect([await raise("one"), existsSync(at("work/agent.json"))]).toEqual([[], false]);
    writeFileSync(at("work/agent.json"), "made");
    await lower("one");
    expect(existsSync(at("work/agent.json"))).toBe(false);
    expect(readFileSync(/moved to (\S+)\. /.exec(notices())[1], "utf8")).toBe("made");
    expect(notices()).toContain(`moved to ${at("state/kept")}/`);
  });

  it("only names such a file if nobody saw the process end", async () => {
    const { at, raise, lower, notices } = guarded("agent.json");
    await raise("one");
    writeFileSync(at("work/agent.json"), "mine");
    await lower("one", true);
    expect([existsSync(at("work/agent.json")), notices()]).toEqual([
      true,
      expect.stringContaining("Check that it is yours"),
    ]);
  });

  it("holds what a link leads to, and puts the link back", async () => {
    const { at, raise, lower } = guarded("hooks");
    symlinkSync("../two", at("work/hooks"));
    expect(await raise("one")).toEqual([at("two")]);
    rmSync(at("work/hooks"));
    mkdirSync(at("work/hooks"));
    await lower("one");
    expect(readlinkSync(at("work/hooks"))).toBe("../two");
  });
});

describe("settings in a folder of the workspace", () => {
  /** `work` stands for the process. */
  async function around(before: Record<string, string>, work: (at: (path: string) => string) => void) {
    const root = scratch("work", "one");
    const at = (path: string) => root(`work/${path}`);
    writeFiles(root("work"), before);
    const search = { names: [".agent", "agent.json"], except: [at("fixtures")] };
    const nested = { ...search, ...findNested(root("work"), search) };
    const job = { state: root("state"), workspace: root("work"), guards: [], nested };
    await raiseGuards(job, root("one"));
    work(at);
    await lowerGuards(job, root("one"), false);
    const left = (...paths: string[]) => paths.filter((path) => existsSync(at(path)));
    return { left, notices: readJsonLines(filesIn(root("one")).notices).join("\n") };
  }

  it("are moved out if they are new, unless they are a dependency's or the user allows them", async () => {
    const [moved, kept] = [
      ["a/b/.agent/hooks", "c/agent.json"],
      ["node_modules/a/.agent/hooks", "fixtures/a/agent.json"],
    ];
    const made = Object.fromEntries([...moved, ...kept].map((path) => [path, "made"]));
    const { left, notices } = await around({}, (at) => writeFiles(at("."), made));
    expect(left(...moved, ...kept)).toEqual(kept);
    expect(notices).toContain('allowWrite: ["a/b/.agent"]');
  });

  it("are moved out although a guarded link has gone with its folder", async () => {
    const at = scratch("work/a", "one");
    symlinkSync("../shared.json", at("work/a/agent.json"));
    const search = { names: ["agent.json"], except: [] };
    const nested = { ...search, ...findNested(at("work"), search) };
    const guards = [{ path: at("work/a/agent.json"), isFolder: false }];
    const job = { state: at("state"), workspace: at("work"), guards, nested };
    await raiseGuards(job, at("one"));
    writeFiles(at("work"), { "b/agent.json": "made" });
    rmSync(at("work/a"), { recursive: true });
    await lowerGuards(job, at("one"), false);
    expect(existsSync(at("work/b/agent.json"))).toBe(false);
  });

  it("follow their folder when it is renamed, and cannot be swapped that way", async () => {
    const { left } = await around({ "a/agent.json": "mine" }, (at) => {
      renameSync(at("a"), at("b"));
      writeFiles(at("a"), { "agent.json": "made" });
    });
    expect(left("a/agent.json", "b/agent.json")).toEqual(["b/agent.json"]);
  });

  it("stay if the user has saved them anew, or has made a checkout that has them", async () => {
    const { left, notices } = await around({ "a/agent.json": "mine" }, (at) => {
      writeFiles(at("."), { "a/saved": "newer", "tree/.git": "", "tree/agent.json": "mine" });
      renameSync(at("a/saved"), at("a/agent.json"));
    });
    expect(left("a/agent.json", "tree/agent.json")).toHaveLength(2);
    expect(notices).toMatch(/^\S+tree\/agent\.json holds settings, and lies in a checkout that is new/);
  });
});

describe("a repository", () => {
  function repository() {
    const at = scratch("main", "stranger");
    const env = { PATH: process.env.PATH, HOME: at("."), GIT_CONFIG_NOSYSTEM: "1" };
    const git = (line: string) => execFileSync("git", line.split(" "), { cwd: at("main"), env, stdio: "ignore" });
    git("init");
    git("-c user.name=Test -c user.email=test@example.com commit --allow-empty -m Start");
    return { at, git, of: (folder: string) => repositoryOf(at(folder), env) };
  }

  it("has its hooks and config guarded wherever they lie", async () => {
    const { at, git, of } = repository();
    writeFiles(at("main"), { "shared.config": "[core]\nhooksPath = tools/hooks\n", ".git/modules/lib/a/HEAD": "" });
    git("config include.path ../shared.config");
    const wanted = ["shared.config", "tools/hooks", ".git/hooks", ".git/commondir", ".git/modules/lib/a/config"];
    expect((await of("main")).guards.map(({ path }) => path)).toEqual(
      expect.arrayContaining(wanted.map((path) => at(`main/${path}`))),
    );
  });

  it("lets its own worktree commit, and no folder that only points to it", async () => {
    const { at, git, of } = repository();
    git("worktree add --detach ../linked");
    const { write } = await of("linked");
    expect(write).toEqual(expect.arrayContaining([at("main/.git/worktrees/linked"), at("main/.git/objects")]));
    expect(write).not.toContain(at("main/.git"));
    for (const target of ["main/.git", "main/.git/worktrees/linked"]) {
      writeFileSync(at("stranger/.git"), `gitdir: ${at(target)}\n`);
      expect((await of("stranger")).write).toEqual([]);
    }
  });
});

it.runIf(process.platform === "linux")("the sandbox's programs are not taken from the workspace", () => {
  const at = scratch("work/bin", "bin");
  for (const name of ["work/bin/bwrap", "bin/socat", "bin/rg"]) writeFileSync(at(name), "", { mode: 0o755 });
  const host = { env: { PATH: `${at("work/bin")}:${at("bin")}` }, project: { root: at("work"), home: at("state") } };
  expect(() => findPrograms(host, [])).toThrow("The sandbox needs bwrap, which");
});
