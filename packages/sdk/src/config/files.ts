// This file loads no schema, so that an app can ask before it loads the rest.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { type Environment, findProject, type Project, readTextFile } from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import type { DoggedOptions } from "../session.js";

export function projectConfigFile(project: Project): string {
  return join(project.root, ".dogged", "config.yaml");
}

/** The user's, then the project's, as far as they exist. */
export function configFiles(project: Project, env: Environment): string[] {
  const { XDG_CONFIG_HOME: base } = env;
  const users = join(base && isAbsolute(base) ? base : join(env.HOME || homedir(), ".config"), "dogged", "config.yaml");
  return [users, projectConfigFile(project)].flatMap(
    (file) => [file, file.replace(/\.yaml$/, ".yml")].find((path) => existsSync(path)) ?? [],
  );
}

export const readConfigFile = (file: string): Promise<string> => readTextFile(file, { maxBytes: 1024 * 1024 });

export async function namesPlugins(project: Project, env: Environment): Promise<boolean> {
  const texts = await Promise.all(configFiles(project, env).map(readConfigFile));
  return texts.some((text) => /^[^#\n]*\bplugins["']?\s*:/m.test(text));
}

/** False if the project surely has only the built-in plugins, or cannot be opened at all. It loads none. */
export async function mayHavePlugins({ cwd = ".", env = process.env }: DoggedOptions = {}): Promise<boolean> {
  try {
    return await namesPlugins(await findProject(cwd, env), env);
  } catch (error) {
    // Opening the project meets the same error, and reports it.
    if (isDoggedError(error)) return false;
    throw error;
  }
}
