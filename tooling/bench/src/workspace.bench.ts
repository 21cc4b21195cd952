import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { systemClock, writeDurably } from "@dogged/system";
import { createWorktree, freezeRules, noteGivenFiles, openSnapshots, type Snapshots } from "@dogged/workspace";
import { compare, type Measurement } from "./benchmark.js";

const run = promisify(execFile);
const FILES_PER_FOLDER = 50;
const TURNS = 200;

const git = (cwd: string, ...args: string[]): Promise<unknown> =>
  run("git", ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0", ...args], {
    cwd,
    env: { PATH: process.env.PATH },
  });

async function repository(directory: string, files: number): Promise<Snapshots> {
  const root = join(directory, `root-${files}`);
  for (let file = 0; file < files; file++) {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    const path = join(root, `package-${folder % 40}`, `module-${folder}`);
    if (file % FILES_PER_FOLDER === 0) mkdirSync(path, { recursive: true });
    writeFileSync(join(path, `file-${file}.js`), `export const value = ${file};\n`);
  }
  writeFileSync(join(root, ".gitignore"), "node_modules/\ndist/\n*.log\n.env\n");
  // Both sides read again any file that is as recent as their cache, and git counts in whole seconds.
  await systemClock.sleep(1100);
  await git(root, "init", "--quiet");
  // The threshold sends every file into one pack, which makes the set-up quicker.
  await git(root, "-c", "core.bigFileThreshold=1", "add", "--all");
  await git(root, "commit", "--quiet", "--message", "files");
  const snapshots = openSnapshots({
    root,
    store: join(directory, `store-${files}`),
    rules: await freezeRules(root, { version: 2 }),
  });
  await snapshots.take();
  return snapshots;
}

function measurement(
  work: string,
  { oursMs, baselineMs }: { oursMs: number; baselineMs: number },
  baseline: string,
  limit: number,
): Measurement {
  return {
    work,
    ours: `${oursMs.toFixed(2)} ms`,
    baseline: `${baselineMs.toFixed(2)} ms (${baseline})`,
    result: `${(oursMs / baselineMs).toFixed(2)}×`,
    target: `≤ ${limit}×`,
    met: oursMs <= limit * baselineMs,
  };
}

async function large(directory: string): Promise<Measurement[]> {
  const snapshots = await repository(directory, 50_000);
  const status = (): Promise<unknown> => git(snapshots.root, "status", "--porcelain");
  let edits = 0;
  const editAndTake = (): Promise<unknown> => {
    writeFileSync(join(snapshots.root, "package-0/module-0/file-0.js"), `edit ${edits++}\n`);
    return snapshots.take();
  };
  const rounds: [string, () => Promise<unknown>][] = [
    ["nothing changed", () => snapshots.take()],
    ["one file changed", editAndTake],
    ["stat cache read from disk", () => openSnapshots(snapshots).take()],
  ];
  const measurements: Measurement[] = [];
  for (const [name, work] of rounds) {
    measurements.push(
      measurement(`Snapshot of 50,000 files, ${name}`, await compare(11, work, status), "git status", 2.5),
    );
  }
  return measurements;
}

async function small(directory: string): Promise<Measurement[]> {
  const snapshots = await repository(directory, 100);
  const shell = (script: string): Promise<unknown> => run("sh", ["-c", script], { cwd: snapshots.root });
  const append = (): Promise<unknown> => shell("echo turn >> notes.txt");
  let edits = 0;
  const editAndTake = (): Promise<unknown> => {
    writeFileSync(join(snapshots.root, "notes.txt"), `edit ${edits++}\n`);
    return snapshots.take();
  };
  const durableWrite = (): Promise<void> => writeDurably(join(directory, "baseline"), `edit ${edits}\n`);
  const loop = (turn: () => Promise<unknown>) => async (): Promise<void> => {
    for (let count = 0; count < TURNS; count++) await turn();
  };
  const turnWithSnapshots = async (): Promise<void> => {
    await snapshots.take();
    await append();
    await snapshots.take();
  };
  const unchanged = await compare(TURNS, snapshots.take, () => shell(":"));
  const changed = await compare(TURNS, editAndTake, durableWrite);
  const turns = await compare(3, loop(turnWithSnapshots), loop(append));
  return [
    measurement("Snapshot of 100 files, nothing changed", unchanged, "start sh", 1),
    measurement("Snapshot of 100 files, one file changed", changed, "one durable write", 5),
    measurement(`${TURNS} shell commands that each edit a file, between two snapshots`, turns, "the commands alone", 4),
  ];
}

/** All that a step does to open one: a snapshot, the files, and the note of what was given to it. */
async function worktree(directory: string): Promise<Measurement> {
  const source = await repository(directory, 20_000);
  let made = 0;
  const open = async (): Promise<void> => {
    const { tree } = await source.take();
    await noteGivenFiles(await createWorktree({ source, tree, directory: join(directory, `worktree-${made++}`) }));
  };
  const add = (): Promise<unknown> =>
    git(source.root, "worktree", "add", "--detach", join(directory, `worktree-${made++}`));
  return measurement("Opening a worktree of 20,000 files", await compare(5, open, add), "git worktree add", 2);
}

export default async function workspace(directory: string): Promise<Measurement[]> {
  return [...(await small(directory)), ...(await large(directory)), await worktree(directory)];
}
