import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";

/** Imports the config's plugins. A package is looked for from the project's root. */
export async function loadPlugins(names: readonly string[], root: string): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  for (const name of names) {
    try {
      const path = isAbsolute(name) ? name : createRequire(join(root, "package.json")).resolve(name);
      const { default: plugin }: { default?: Plugin } = await import(pathToFileURL(path).href);
      if (!plugin) throw new Error("it has no default export");
      plugins.push(plugin);
    } catch (cause) {
      throw new DoggedError(
        "invalid-plugin",
        `The plugin ${name} cannot be loaded: ${messageOf(cause).split("\n")[0]}`,
        {
          hint: "Install it in the project, or take it out of `plugins` in the config.",
          cause,
        },
      );
    }
  }
  return plugins;
}
