import { posix } from "node:path";
import { justRecipes } from "./justfile.js";
import { makeRecipes } from "./makefile.js";
import { optionValue, type ProgramCall } from "./programs.js";
import type { Recipe, RecipeFinder, TaskCall } from "./recipes.js";
import { taskRecipes } from "./taskfile.js";

interface TaskRunner {
  /** In the order in which the program looks for them. */
  readonly files: readonly string[];
  readonly rareFiles?: readonly string[];
  /** It also looks in the folders above, and works where it finds its file. */
  readonly climbs?: true;
  readonly recipes?: RecipeFinder;
}

export const TASK_RUNNERS: ReadonlyMap<string, TaskRunner> = new Map([
  ["make", { files: ["GNUmakefile", "makefile", "Makefile"], recipes: makeRecipes }],
  ["just", { files: ["justfile", "Justfile"], rareFiles: [".justfile"], climbs: true, recipes: justRecipes }],
  [
    "task",
    {
      files: ["Taskfile.yml", "Taskfile.yaml"],
      rareFiles: ["taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"],
      climbs: true,
      recipes: taskRecipes,
    },
  ],
  ["rake", { files: ["rakefile", "Rakefile"], climbs: true }],
]);

const FILE_OPTION = /^(-[ft]|--file|--makefile|--justfile|--taskfile)$/;
const FOLDER_OPTION = /^(-[Cd]|--directory|--dir|--working-directory)$/;

const foldersUpFrom = (folder: string): string[] =>
  folder === "/" ? [] : [folder, ...foldersUpFrom(posix.dirname(folder))];

/** The recipes that a command runs, if its program is a task runner. `cwd` is absolute, below `ROOT`. */
export function recipesOf(command: ProgramCall, cwd: string, tools: Pick<TaskCall, "open" | "parseYaml">): Recipe[] {
  const runner = TASK_RUNNERS.get(command.program.replace(/^gmake$/, "make"));
  if (!runner) return [];
  const { files, rareFiles = [], climbs, recipes } = runner;
  const args = command.args
    .filter((arg) => climbs || !/^-[dt]$/.test(arg))
    .flatMap((arg) => /^(-[Cf])(.+)$/.exec(arg)?.slice(1) ?? arg);
  const [given, asked] = [optionValue(args, FILE_OPTION), optionValue(args, FOLDER_OPTION)];
  const start = posix.resolve(cwd, asked ?? ".");
  const usual = (climbs ? foldersUpFrom(start) : [start]).flatMap((folder) =>
    [...files, ...rareFiles].map((name) => posix.join(folder, name)),
  );
  const candidates = given ? [posix.resolve(climbs ? cwd : start, given)] : usual;
  const file = candidates.find((path) => tools.open(path) !== undefined);
  if (!file || !recipes) return [];
  const isValue = (at: number): boolean => [FILE_OPTION, FOLDER_OPTION].some((name) => name.test(args[at - 1] ?? ""));
  const words = args.filter((arg, at) => !/^(-|\d+$)/.test(arg) && !isValue(at));
  const assignments = words.map((word) => /^([\w-]+)=(.*)$/s.exec(word));
  return recipes({
    ...tools,
    file,
    folder: climbs && !asked ? posix.dirname(file) : start,
    targets: words.filter((_, at) => !assignments[at]),
    variables: new Map(assignments.flatMap((match) => (match ? [[match[1] ?? "", match[2] ?? ""]] : []))),
  });
}
