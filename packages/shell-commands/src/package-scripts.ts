import { posix } from "node:path";
import { tryParseJson } from "@dogged/system";
import { z } from "zod";
import { optionValue } from "./programs.js";
import type { ReadText } from "./text-reader.js";

const fieldsSchema = z.record(z.string(), z.unknown()).catch({});

/** The fields of a `package.json`. One that is broken has none. */
export function manifestIn(text: string = ""): Record<string, unknown> {
  return fieldsSchema.parse(tryParseJson(text.replace(/^\uFEFF/, "")));
}

export function packageScriptsIn(text: string | undefined): Map<string, string> {
  const entries = Object.entries(manifestIn(text).scripts ?? {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

/** The folder of the workspace that a package manager's arguments select, by its path or by a name that ends like it. */
export function selectedWorkspace(args: readonly string[], read: ReadText): string | undefined {
  const name = optionValue(args, /^(-w|--workspace|-F|--filter|workspace)$/);
  if (name === undefined) return undefined;
  const { workspaces = [] } = manifestIn(read("package.json"));
  const lists = `${JSON.stringify(workspaces)} ${read("pnpm-workspace.yaml") ?? ""}`;
  const folders = (lists.match(/[\w@.*/-]+/g) ?? []).map((pattern) => pattern.replace(/\*+$/, posix.basename(name)));
  const manifestOf = (folder: string): string | undefined => read(posix.join(folder, "package.json"));
  const named = folders.find((folder) => manifestIn(manifestOf(folder)).name === name);
  return named ?? (manifestOf(name) === undefined ? undefined : name);
}
