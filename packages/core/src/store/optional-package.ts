import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { DoggedError, ignoring, messageOf } from "@dogged/errors";

export interface OptionalPackage {
  /** Without `@dogged/`. */
  readonly name: string;
  /** What needs it, as the start of a sentence. */
  readonly neededFor: string;
  /** The `import.meta.url` of a file that lies directly in the `dist` of a package or an app. */
  readonly from: string;
  /** The project's. */
  readonly root: string;
  /** A copy in the project, where agents write, is taken only if there is no other. */
  readonly projectLast?: boolean;
}

function resolveFrom(place: string, name: string): string | undefined {
  try {
    return createRequire(place).resolve(name);
  } catch (error) {
    return ignoring("MODULE_NOT_FOUND")(error);
  }
}

/**
 * Imports a package that Dogged does not depend on: from the project, from beside Dogged, or from the clone that it was
 * built in. Throws `missing-package`.
 */
export async function importOptional<Module>(wanted: OptionalPackage): Promise<Module> {
  const { name, neededFor, from, root, projectLast } = wanted;
  const scoped = `@dogged/${name}`;
  const clone = resolve(fileURLToPath(from), "../../../..");
  const inClone = join(clone, "packages", name, "package.json");
  const hint = existsSync(inClone)
    ? `Run \`npm run build\` in ${clone}. Only a Dogged that came from npm needs \`npm install ${scoped}\`.`
    : `Install it beside Dogged or in the project: npm install ${scoped}`;
  const [project, own] = [join(root, "package.json"), [from, inClone]];
  const path = (projectLast ? [...own, project] : [project, ...own])
    .map((place) => resolveFrom(place, scoped))
    .find(Boolean);
  if (!path) throw new DoggedError("missing-package", `${neededFor} needs the package ${scoped}.`, { hint });
  try {
    return await import(pathToFileURL(path).href);
  } catch (cause) {
    const message = `${scoped} at ${path} cannot be loaded: ${messageOf(cause).split("\n")[0]}`;
    throw new DoggedError("missing-package", message, { hint, cause });
  }
}
