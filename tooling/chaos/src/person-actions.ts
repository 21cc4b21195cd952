// What the person does to the project.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { linesAt, parseStepLine, readFiles } from "./person-files.js";
import type { PersonPlace } from "./person-place.js";
import { pick, type Random } from "./seeded.js";

interface Situation {
  readonly place: PersonPlace;
  readonly random: Random;
  /** A word that has not been used before. */
  readonly word: string;
}

/** Gives what it did, or `undefined` if that could not be done. */
type Action = (situation: Situation) => string | undefined;
type Choice = (path: string) => boolean;

const isProtected: Choice = (path) => path.startsWith("test/");
const isWrittenBySteps: Choice = (path) => path === "shared.txt" || path.startsWith("out/");
const isPlain: Choice = (path) => !isProtected(path) && !isWrittenBySteps(path);

function onFile(choice: Choice, change: (file: string, situation: Situation) => void): Action {
  return (situation) => {
    const { place, random } = situation;
    const path = pick(random, [...readFiles(place.root).keys()].filter(choice).sort());
    if (path) change(join(place.root, path), situation);
    return path;
  };
}

/** At the end, where it conflicts with a step's line, or at the top, where it does not. */
function edit(file: string, { random, word }: Situation): void {
  const text = readFileSync(file, "utf8");
  writeFileSync(file, random() < 0.6 ? `${text}${word}\n` : `${word}\n${text}`);
}

const remove = (file: string): void => rmSync(file);

function create(folders: readonly string[]): Action {
  return ({ place, random, word }) => {
    const path = `${pick(random, folders)}/${word}.txt`;
    writeFiles(place.root, { [path]: `${word}\n` });
    return path;
  };
}

function git(...commands: string[]): Action {
  return ({ place, random, word }) => {
    const command = pick(random, commands)?.replace("WORD", word) ?? "";
    const before = place.gitState();
    place.shell(command);
    return place.gitState() === before ? undefined : command;
  };
}

export const ACTIONS: Readonly<Record<string, Action>> = {
  "edit a file": onFile(isPlain, edit),
  "edit a protected file": onFile(isProtected, edit),
  "edit a file that steps write": onFile(isWrittenBySteps, edit),
  "edit the shared file": onFile((path) => path === "shared.txt", edit),
  "create a file": create(["lib", "out", "new"]),
  "create a protected file": create(["test", "test/unit"]),
  "delete a file": onFile((path) => !isProtected(path), remove),
  "delete a protected file": onFile(isProtected, remove),
  "move a file": onFile(
    () => true,
    (file, { place, random, word }) => {
      const folder = join(place.root, pick(random, ["lib", "test"]) ?? "");
      mkdirSync(folder, { recursive: true });
      renameSync(file, join(folder, `${word}.txt`));
    },
  ),
  "move a folder"({ place, random, word }): string | undefined {
    const present = ["lib", "out", "test", "test/unit"].filter((folder) => existsSync(join(place.root, folder)));
    const folder = pick(random, present);
    if (folder) renameSync(join(place.root, folder), join(place.root, `${folder}-${word}`));
    return folder;
  },
  stash: git("git stash", "git stash --include-untracked"),
  // A pop that conflicts is given up, and its stash stays.
  "pop the stash": git("git stash pop || { git diff --quiet --diff-filter=U || git reset --merge; }"),
  stage: git("git add -A"),
  commit: git("git commit -a -m WORD", "git add -A && git commit -m WORD"),
  "switch branch": git(
    "git switch -c WORD",
    "git switch - || git switch other",
    "git add -A; git commit -m WORD; git switch other",
  ),
};

/** Adds the steps' lines from each conflict copy that `message` names to the project's file. `false` if it names none. */
export function mergeByHand(place: PersonPlace, message: string, root: string): boolean {
  const conflicts = [
    ...message.matchAll(/^\s*(?:conflict )?(\S+?)(?: \(.*\))?: (?:the run has|its version is) (\S+)$/gm),
  ];
  for (const [, path = "", copy = ""] of conflicts) {
    const file = join(root, path);
    const present = linesAt(file);
    const missing = linesAt(copy).filter((line) => parseStepLine(line) && !present.includes(line));
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, missing.map((line) => `${line}\n`).join(""));
    place.transcript.push(`person: merge by hand: ${path}`);
  }
  return conflicts.length > 0;
}
