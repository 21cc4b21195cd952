import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, makeDirectory, tryParseJson, writeDurably } from "@dogged/system";
import { createRedactor, type Redactor, secretsOf } from "@dogged/text";
import type { Environment } from "../contracts/driver.js";
import type { Host } from "../contracts/host.js";
import type { Project } from "../contracts/project.js";
import { runPaths } from "./paths.js";

/** It holds an empty file for each run that has secret arguments. Their values lie with the run, and go with it. */
const indexOf = (project: Project): string => join(project.directory, "secret-args");
const fileOf = (project: Project, id: string): string => join(runPaths(project, id).directory, "secret-args.json");

/** Records those of a new run's arguments that are secret, so that every process of the project can mask them. */
export async function keepSecretArgs({ project, warn }: Host, id: string, args: Environment): Promise<void> {
  const secrets: Record<string, string> = {};
  for (const [name, value = ""] of Object.entries(args)) {
    if (secretsOf({ [name]: value }).length > 0) secrets[name] = value;
    else if (value && secretsOf({ [name]: value.padEnd(8, "x") }).length > 0)
      warn(`The argument "${name}" is not masked where it is echoed, as it has fewer than 8 characters.`);
  }
  if (Object.keys(secrets).length === 0) return;
  await writeDurably(fileOf(project, id), JSON.stringify(secrets));
  await makeDirectory(indexOf(project));
  await writeDurably(join(indexOf(project), id), "");
}

/** Empty if the run has none. */
export function secretArgsOf(project: Project, id: string): Environment {
  const file = fileOf(project, id);
  // Each call asks, and an error costs more than a look.
  const text = existsSync(file) && ifPresent(() => readFileSync(file, "utf8"));
  // Only `keepSecretArgs` writes the file.
  return ((text && tryParseJson(text)) || {}) as Environment;
}

/** Those of each run that has some. */
export function allSecretArgs(project: Project): Environment[] {
  const ids = ifPresent(() => readdirSync(indexOf(project))) ?? [];
  return ids.map((id) => secretArgsOf(project, id)).filter((args) => Object.keys(args).length > 0);
}

/** Masks the secrets of `env` and of the project's runs, also of those that start later. */
export function projectRedactor(project: Project, env: Environment): Redactor {
  let known: { readonly redact: Redactor; readonly changedAt: number | undefined } | undefined;
  let hasLooked = false;
  return (text) => {
    // One look serves all the texts that are masked in one go.
    if (!known || !hasLooked) {
      const changedAt = ifPresent(() => statSync(indexOf(project), { throwIfNoEntry: false }), "EACCES")?.mtimeMs;
      if (!known || changedAt !== known.changedAt)
        known = { redact: createRedactor(env, ...(changedAt ? allSecretArgs(project) : [])), changedAt };
      hasLooked = true;
      queueMicrotask(() => {
        hasLooked = false;
      });
    }
    return known.redact(text);
  };
}
