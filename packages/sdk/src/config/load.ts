import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { type Environment, type Project, readTextFile, suggest } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import type { z } from "zod";
import { CONFIG_KEYS, type Config, configSchema } from "./schema.js";

const LARGEST_CONFIG = 1024 * 1024;

function userConfigFile(env: Environment): string {
  const { XDG_CONFIG_HOME: base } = env;
  return join(base && isAbsolute(base) ? base : join(env.HOME || homedir(), ".config"), "dogged", "config.yaml");
}

export function projectConfigFile(project: Project): string {
  return join(project.root, ".dogged", "config.yaml");
}

function explain(issue: z.core.$ZodIssue): { path: PropertyKey[]; problem: string } {
  if (issue.code !== "unrecognized_keys")
    return { path: issue.path, problem: `${issue.path.join(".") || "the file"}: ${issue.message}` };
  const [key = ""] = issue.keys;
  const close = suggest(key, CONFIG_KEYS);
  const advice = close && close !== key ? ` Did you mean "${close}"?` : "";
  return { path: [...issue.path, key], problem: `"${key}" is not a setting here.${advice}` };
}

async function readConfig(given: string): Promise<Config> {
  const file = [given, given.replace(/\.yaml$/, ".yml")].find((path) => existsSync(path));
  if (!file) return {};
  const { LineCounter, isNode, parseDocument } = await import("yaml");
  const lineCounter = new LineCounter();
  const document = parseDocument(await readTextFile(file, { maxBytes: LARGEST_CONFIG }), {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const invalid = (offset: number, problem: string, cause: unknown): DoggedError => {
    const { line, col } = lineCounter.linePos(offset);
    return new DoggedError("invalid-config", `${file}:${line}:${col}: ${problem}`, { hint: `Correct ${file}.`, cause });
  };
  const [syntax] = document.errors;
  if (syntax) throw invalid(syntax.pos[0], syntax.message, syntax);
  let value: unknown;
  try {
    // A key with nothing after it, as when its items are commented out, is as good as absent.
    value = document.toJS({ reviver: (_key, item) => item ?? undefined }) ?? {};
  } catch (cause) {
    throw invalid(0, messageOf(cause), cause);
  }
  const { data, error } = configSchema.safeParse(value);
  if (data) {
    const located = (name: string): string => (name.startsWith(".") ? resolve(dirname(file), name) : name);
    return data.plugins ? { ...data, plugins: data.plugins.map(located) } : data;
  }
  const { path = [], problem = "" } = error.issues.map(explain)[0] ?? {};
  const node = path.map((_key, at) => document.getIn(path.slice(0, at + 1), true)).findLast(isNode);
  throw invalid(node?.range?.[0] ?? 0, problem, error);
}

/** A model or an agent belongs to the layer that names it: a model never carries over to another layer's agent. */
function overlay(base: Config, over: Config): Config {
  return {
    ...base,
    ...(over.agent !== undefined && over.agent !== base.agent && { model: undefined }),
    ...over,
    agents: { ...base.agents, ...over.agents },
    limits: { ...base.limits, ...over.limits },
    ...(base.nesting && { nesting: { ...base.nesting, ...over.nesting } }),
    ...(base.temporal && { temporal: { ...base.temporal, ...over.temporal } }),
    plugins: [...new Set([...(base.plugins ?? []), ...(over.plugins ?? [])])],
  };
}

/** The environment overrides the project's file, which overrides the user's. Throws `invalid-config`. */
export async function loadConfig(project: Project, env: Environment): Promise<Config> {
  const { DOGGED_AGENT: agent, DOGGED_MODEL: model } = env;
  const layers = [await readConfig(userConfigFile(env)), await readConfig(projectConfigFile(project))];
  return [...layers, { ...(agent && { agent }), ...(model && { model }) }].reduce(overlay, {});
}
