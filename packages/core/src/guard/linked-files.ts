// A protected link may lead to where no snapshot reaches. What is there cannot be put back, but a change is noticed.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "@dogged/errors";
import { protectsFile, protectsLink } from "@dogged/verifier";
import type { Snapshots } from "@dogged/workspace";
import type { Host } from "../contracts/host.js";
import type { Protection } from "../contracts/protection.js";
import { pathWithin } from "../store/project.js";

/** A folder with more than this is no set of tests but somebody's data, and reading it would hold up every step. */
const MOST_FILES = 1000;
const UNREACHABLE = ["ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EISDIR"];

function unlessUnreachable<Value>(work: Promise<Value>): Promise<Value | undefined> {
  return work.catch((error: unknown) => {
    if (hasCode(error, ...UNREACHABLE)) return undefined;
    throw error;
  });
}

/** Empty for anything but a file that can be read. */
async function hashAt(path: string): Promise<string> {
  const read = async (): Promise<string> => {
    if (!(await stat(path)).isFile()) return "";
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    return hash.digest("hex").slice(0, 16);
  };
  return (await unlessUnreachable(read())) ?? "";
}

async function filesAt(root: string, path: string, found: string[] = []): Promise<string[]> {
  const entries = await unlessUnreachable(readdir(join(root, path), { withFileTypes: true }));
  if (!entries) found.push(path);
  for (const entry of entries ?? []) {
    if (found.length > MOST_FILES) break;
    if (!entry.isDirectory()) found.push(`${path}/${entry.name}`);
    else if (!["node_modules", ".git", "__pycache__"].includes(entry.name))
      await filesAt(root, `${path}/${entry.name}`, found);
  }
  return found;
}

/** The links that have been warned of. A runner keeps its snapshots from step to step. */
const warned = new WeakMap<Snapshots, Set<string>>();

function warnOfLimit(snapshots: Snapshots, link: string, host: Host): void {
  const links = warned.get(snapshots) ?? new Set();
  if (links.has(link)) return;
  warned.set(snapshots, links.add(link));
  host.warn(
    `The protected link ${link} leads to more than ${MOST_FILES} files, and a change to the rest would go unseen. ` +
      "Link to a smaller folder, or move the files into the project.",
  );
}

/** The hash of each such file, by the path that leads to it; `undefined` if there is none. */
export async function linkedFiles(
  snapshots: Snapshots,
  tree: string,
  protection: Protection,
  host: Host,
): Promise<Record<string, string> | undefined> {
  const { root } = snapshots;
  const hashes: [string, string][] = [];
  for (const { path: link } of await snapshots.links(tree)) {
    const target = protectsLink(protection, link) ? await unlessUnreachable(realpath(join(root, link))) : undefined;
    if (target === undefined) continue;
    const inner = pathWithin(root, target);
    const files = inner === "" ? [] : await filesAt(root, link);
    const uncovered = files.filter((path) => inner === undefined || !snapshots.covers(inner + path.slice(link.length)));
    if (files.length > MOST_FILES && uncovered.length > 0) warnOfLimit(snapshots, link, host);
    for (const path of uncovered.slice(0, MOST_FILES))
      if (protectsFile(protection, path)) hashes.push([path, await hashAt(join(root, path))]);
  }
  return hashes.length > 0 ? Object.fromEntries(hashes) : undefined;
}

export async function changedLinkedFiles(
  root: string,
  linked: Readonly<Record<string, string>> = {},
): Promise<string[]> {
  const changed: string[] = [];
  for (const [path, hash] of Object.entries(linked)) if ((await hashAt(join(root, path))) !== hash) changed.push(path);
  return changed;
}
