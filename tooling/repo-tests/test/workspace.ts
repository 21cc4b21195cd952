import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export function filesIn(folder: string, ending: RegExp) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names.filter((name) => ending.test(name)).map((name) => join(folder, name));
}

/** The libraries and apps, by folder: `packages/core`, `apps/cli`. */
export const PACKAGES = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(ROOT, group))
    .filter((name) => existsSync(join(ROOT, group, name, "package.json")))
    .map((name) => {
      const folder = `${group}/${name}`;
      return { name, folder, manifest: JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8")) };
    }),
);

export const TOOLING = readdirSync(join(ROOT, "tooling"))
  .map((name) => `tooling/${name}`)
  .filter((folder) => existsSync(join(ROOT, folder, "src")));

/** What a package's source imports, statically or on demand. */
export function importsOf(folder: string) {
  return filesIn(join(ROOT, folder, "src"), /\.[cm]?[jt]sx?$/).flatMap((file) => {
    const found = readFileSync(file, "utf8").matchAll(
      /^(?:import|export|\})[^"`\n]*?(?: from )?"([^"\n]+)";$|\bimport\("([^"]+)"\)/gm,
    );
    return [...found]
      .filter(([line]) => /from "|^import[ (]/.test(line))
      .map(([, plain, lazy]) => ({ file, specifier: plain ?? lazy ?? "" }));
  });
}

/** The files of its own that each source file of a package imports. Paths are relative to `src`. */
export function importGraph(folder: string) {
  const source = join(ROOT, folder, "src");
  const graph = new Map<string, string[]>();
  for (const { file, specifier } of importsOf(folder).sort((a, b) => a.file.localeCompare(b.file))) {
    if (!specifier.startsWith(".")) continue;
    const written = join(dirname(file), specifier);
    const stem = written.replace(/\.js$/, "");
    const target = [`${stem}.ts`, `${stem}.tsx`, written.replace(/js$/, "ts")].find(existsSync) ?? written;
    const name = relative(source, file);
    graph.set(name, [...(graph.get(name) ?? []), relative(source, target)]);
  }
  return graph;
}

export const DOGGED = join(ROOT, "apps/cli/dist/dogged.js");
