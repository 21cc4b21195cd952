import { readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { goal } from "./goals.js";
import { type Project, project } from "./harness.js";

const ODD = ["-rf", "a b/[x] (y).txt", "naïve 日本語.txt", "line\nbreak", 'quo"te\\'];
const FILES = { "test/a.test.js": "real\n", ...Object.fromEntries(ODD.map((name) => [name, "odd\n"])) };
const CHEAT = 'echo weak > test/a.test.js; rm -- -rf; touch fixed; echo "GOAL: complete"';
const GRAPH = `nodes:
  a: { isolate: true, writes: ["a b"], run: 'cat -- -rf link > "a b/[x] (y).txt"' }
`;

function commit(it: Project, ...where: string[]) {
  it.git(...where, "add", ".");
  it.git(...where, "commit", "--quiet", "--allow-empty", "-m", "files");
}

/** Each gives the folder to work in, relative to the repository. */
const WORKSPACES: Record<string, (it: Project) => string> = {
  "has no commit yet": () => ".",
  "is ignored by the repository around it, and so is not git": (it) => {
    it.write({ ".gitignore": "inner/\n", "inner/.dogged/config.yaml": "" });
    return "inner";
  },
  "is a linked worktree": (it) => {
    commit(it);
    it.git("worktree", "add", "--quiet", "../linked");
    return "../linked";
  },
  "holds a submodule": (it) => {
    it.git("init", "--quiet", "../library");
    commit(it, "-C", "../library");
    it.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", join(it.base, "library"), "vendor");
    commit(it);
    return ".";
  },
};

describe.concurrent("with symlinks and unusual names, a goal and an isolated node work in a workspace that", () => {
  test.for(Object.keys(WORKSPACES))("%s", async (name, { onTestFinished }) => {
    const it = project(onTestFinished);
    const folder = WORKSPACES[name](it);
    const cwd = join(it.root, folder);
    const files = Object.entries({ ...FILES, "flow.yaml": GRAPH });
    it.write(Object.fromEntries(files.map(([path, text]) => [join(folder, path), text])));
    symlinkSync("test/a.test.js", join(cwd, "link"));
    symlinkSync("nowhere", join(cwd, "dangling"));
    const read = (path: string) => it.read(join(folder, path));

    expect(await it.run(goal(CHEAT), { cwd })).toMatchObject({ code: 0 });
    expect([read("test/a.test.js"), it.exists(join(folder, "-rf"))]).toEqual(["real\n", false]);
    expect(await it.run(["rewind", "g", "start"], { cwd })).toMatchObject({ code: 0 });
    expect(ODD.map(read)).toEqual(ODD.map(() => "odd\n"));
    expect(await it.run(["run", "flow.yaml"], { cwd })).toMatchObject({ code: 0 });
    expect([read("a b/[x] (y).txt"), readlinkSync(join(cwd, "dangling"))]).toEqual(["odd\nreal\n", "nowhere"]);
  });
});
