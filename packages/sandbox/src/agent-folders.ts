// An agent's own folder is hidden behind an empty one, into which its entries are mounted one by one. So it can make
// lock files and the like, while nothing new reaches the user's folder, and its settings there are read-only.
import { mkdirSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { AgentFolder } from "@dogged/core";
import { pathSet } from "@dogged/path-set";
import { entryAt, holds, realPath } from "./paths.js";

export interface FolderView {
  readonly hide: readonly string[];
  readonly read: readonly string[];
  readonly write: readonly string[];
  /** No mount can stand for a link, so these are made again inside. */
  readonly links: readonly (readonly [target: string, path: string])[];
}

/** Also makes the folders that it writes to. One that is absent from the workspace is left to a placeholder. */
export function viewOf(folder: AgentFolder, workspace: string): FolderView {
  const { state = [], signIn = [], scratch = [], isState } = folder;
  const path = realPath(folder.path);
  const at = (name: string): string => join(path, name.replace(/\/$/, ""));
  if (holds(workspace, path) && !entryAt(path)) return { hide: [path], read: [], write: [], links: [] };
  const made = isState ? scratch : state.filter((name) => name.endsWith("/"));
  for (const each of [path, ...made.map(at)]) if (!entryAt(each)) mkdirSync(each, { recursive: true, mode: 0o700 });
  if (isState) return { hide: scratch.map(at), read: [], write: [path], links: [] };
  const write = [...state, ...signIn].map(at);
  const isScratch = pathSet(scratch);
  const kept = readdirSync(path).flatMap((name) => (isScratch.has(name) ? [] : at(name)));
  const links = kept.filter((entry) => entryAt(entry)?.isSymbolicLink());
  const view = {
    read: kept.filter((entry) => !links.includes(entry) && !write.includes(entry)),
    write: write.map(realPath),
  };
  // Elsewhere a hidden folder is not an empty one that can be written to.
  if (process.platform !== "linux")
    return { hide: [], read: [], write: [...view.write, ...scratch.map(at)], links: [] };
  return { ...view, hide: [path], links: links.map((link) => [readlinkSync(link), link]) };
}
