import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "@dogged/core";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";

async function urlOf(name: string, root: string): Promise<string> {
  if (isAbsolute(name)) return pathToFileURL(name).href;
  const from = pathToFileURL(join(root, "package.json")).href;
  try {
    return pathToFileURL(createRequire(from).resolve(name)).href;
  } catch (error) {
    // The package is there, and exports only for `import`.
    if (!hasCode(error, "ERR_PACKAGE_PATH_NOT_EXPORTED")) throw error;
    return (await import("import-meta-resolve")).resolve(name, from);
  }
}

/** Imports one of the config's plugins. A package is looked for from the project's root. */
export async function loadPlugin(name: string, root: string): Promise<Plugin> {
  let url: string | undefined;
  try {
    url = await urlOf(name, root);
    const { default: plugin }: { default?: Plugin } = await import(url);
    if (!plugin) throw new Error("it has no default export");
    return plugin;
  } catch (cause) {
    const remedy = url && existsSync(new URL(url)) ? "Mend it" : "Install it in the project";
    const message = `The plugin ${name} cannot be loaded: ${messageOf(cause).split("\n")[0]}`;
    const hint = `${remedy}, or take it out of \`plugins\` in the config.`;
    throw new DoggedError("invalid-plugin", message, { hint, cause });
  }
}
