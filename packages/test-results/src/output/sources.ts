import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { entriesOf, foldersWith, type Project, textOf } from "../project.js";
import { lineIn } from "../results.js";
import type { TestResult } from "../schema.js";

/** A test read from output, and whether the project's own files declare it. */
export interface Located {
  readonly test: TestResult;
  readonly isOwn: boolean;
}

function remembered<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => (values.has(key) ? values : values.set(key, compute(key))).get(key) as Value;
}

function inFile(test: TestResult, path: string | undefined, project: Project): Located {
  if (path === undefined) return { test, isOwn: false };
  const file = project.relative(path);
  return { test: { ...test, file, line: test.line ?? lineIn(test.message ?? "", file) }, isOwn: true };
}

/** Finds the file that declares each Go test. */
export function locateGo(tests: readonly TestResult[], project: Project): Located[] {
  const modules = foldersWith("go.mod", project).map((folder) => ({
    folder,
    path: /^module[ \t]+"?([^\s"]+)/m.exec(textOf(join(folder, "go.mod")) ?? "")?.[1],
  }));
  const folderOf = remembered((unit) =>
    unit === "command-line-arguments"
      ? project.cwd
      : modules
          .flatMap(({ folder, path }) =>
            path && `${unit}/`.startsWith(`${path}/`) ? join(folder, unit.slice(path.length)) : [],
          )
          .find((folder) => existsSync(folder)),
  );
  const declarations = remembered((folder) => {
    const paths = entriesOf(folder).flatMap(({ name }) => (name.endsWith("_test.go") ? join(folder, name) : []));
    const namesIn = (path: string): string[] => textOf(path)?.match(/(?<=^func )[^\s(]+/gm) ?? [];
    return new Map(paths.flatMap((path) => namesIn(path).map((name) => [name, path])));
  });
  return tests.map((test) => {
    const folder = folderOf(test.unit ?? "");
    if (test.whole || !folder) return { test, isOwn: folder !== undefined };
    return inFile(test, declarations(folder).get(test.name.split("/")[0] ?? ""), project);
  });
}

/** Finds the file that declares each Rust test, by the path of its module. */
export function locateCargo(tests: readonly TestResult[], project: Project): Located[] {
  const folders = foldersWith("Cargo.toml", project);
  const read = remembered(textOf);
  const entriesOfUnit = remembered((unit) => {
    const [, target = "", entry = "src/lib.rs"] = /^(\S+) \((.+)\)$/.exec(unit) ?? [];
    const isNamed = (folder: string): boolean =>
      !!read(join(folder, "Cargo.toml"))?.replaceAll("-", "_").includes(`name = "${target}"`);
    const ordered = new Set([...folders.filter(isNamed), ...folders]);
    return [...ordered].map((folder) => join(folder, entry)).filter((path) => read(path) !== undefined);
  });
  return tests.map((test) => {
    const { file, whole, name, unit = "" } = test;
    if (whole) return { test, isOwn: entriesOfUnit(unit).length > 0 || (!unit.endsWith(")") && folders.length > 0) };
    if (file) {
      const path = folders.map((folder) => join(folder, file)).find((candidate) => existsSync(candidate));
      return inFile({ ...test, file: undefined }, path, project);
    }
    const modules = (name.split(" ")[0] ?? "").split("::");
    const declaration = `fn ${modules.pop()}(`;
    const candidates = entriesOfUnit(unit).flatMap((entry) => moduleFiles(entry, modules));
    const located = inFile(
      test,
      candidates.find((path) => read(path)?.includes(declaration)),
      project,
    );
    // A macro may write the test, so its target is enough.
    return { ...located, isOwn: located.isOwn || (unit === "" ? folders.length > 0 : candidates.length > 0) };
  });
}

/** Where a module's text can be, the innermost first. */
function moduleFiles(entry: string, modules: readonly string[]): string[] {
  const files = modules.flatMap((_, index) => {
    const stem = join(dirname(entry), ...modules.slice(0, index + 1));
    return [join(stem, "mod.rs"), `${stem}.rs`];
  });
  return [entry, ...files].reverse();
}
