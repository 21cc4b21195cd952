import { execFileSync, spawn } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { beforeEach, onTestFinished, vi } from "vitest";
import { freezeRules, openSnapshots } from "../src/index.js";

const NO_HOME = "/nonexistent";

beforeEach(() => {
  vi.stubEnv("HOME", NO_HOME);
  vi.stubEnv("XDG_CONFIG_HOME", undefined);
});

export function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, HOME: NO_HOME, GIT_CONFIG_NOSYSTEM: "1", GIT_EDITOR: "true" };
  const settings = ["user.name=Test", "user.email=test@example.com", "init.defaultBranch=main", "gc.auto=0"];
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function commit(root, files = {}) {
  writeFiles(root, files);
  git(root, "add", "--all");
  git(root, "commit", "--allow-empty", "--message", "change");
}

/** `kind`: "plain" is outside git, "unborn" has no commit, "git" has the files committed. */
export function project(files = {}, kind = "plain") {
  const home = scratchDirectory(onTestFinished);
  const root = join(home, "root");
  const store = join(home, "store");
  mkdirSync(root);
  writeFiles(root, files);
  if (kind !== "plain") git(root, "init", "--template=");
  if (kind === "git") commit(root);
  return {
    home,
    root,
    store,
    at: (path) => join(root, path),
    text: (path) => readFileSync(join(root, path), "utf8"),
    write: (more) => writeFiles(root, more),
    remove: (path) => rmSync(join(root, path), { recursive: true }),
    open: async (options = {}, clock = undefined) =>
      openSnapshots({ root, store, rules: await freezeRules(root, options), clock }),
  };
}

export const treeOf = async (snapshots) => (await snapshots.take()).tree;
export const covered = async (snapshots) => snapshots.list(await treeOf(snapshots));

/** Every file and link below `root` except its `.git`, read without the code under test. */
export function contents(root, folder = "") {
  const found = {};
  for (const name of readdirSync(join(root, folder))) {
    const path = folder ? `${folder}/${name}` : name;
    if (path === ".git") continue;
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) Object.assign(found, contents(root, path));
    else if (stats.isSymbolicLink()) found[path] = `-> ${readlinkSync(join(root, path))}`;
    else found[path] = `${stats.mode & 0o100 ? "(x) " : ""}${readFileSync(join(root, path), "latin1")}`;
  }
  return found;
}

export const manyFiles = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`d${n % 7}/f${n}.txt`, `${"shared line\n".repeat(40)}${n}\n`]),
  );

/** Calls the built package in another process; see `fixtures/call.mjs`. */
export function callInChild({ root, store, rules }, request) {
  const script = fileURLToPath(new URL("fixtures/call.mjs", import.meta.url));
  const child = spawn(process.execPath, [script, JSON.stringify({ root, store, rules, ...request })], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  return new Promise((resolve) =>
    child.on("close", (_, signal) => resolve(signal ? { killed: true } : JSON.parse(output))),
  );
}
