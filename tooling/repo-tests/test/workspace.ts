import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

/** What a package's source imports, statically or on demand. */
export function importsOf(folder: string) {
  return filesIn(join(ROOT, folder, "src"), /\.tsx?$/).flatMap((file) => {
    const found = readFileSync(file, "utf8").matchAll(
      /^(?:import|export|\})[^"`\n]*?(?: from )?"([^"\n]+)";$|\bimport\("([^"]+)"\)/gm,
    );
    return [...found]
      .filter(([line]) => /from "|^import[ (]/.test(line))
      .map(([, plain, lazy]) => ({ file, specifier: plain ?? lazy ?? "" }));
  });
}

export const DOGGED = join(ROOT, "apps/cli/dist/dogged.js");
