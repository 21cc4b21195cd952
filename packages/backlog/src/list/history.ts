// A commit names its tasks in trailers, so a branch itself says what is done.
import { createHash } from "node:crypto";
import { type BranchPlan, checkoutAt, type Host, PROGRAM } from "@dogged/core";
import type { Checkout } from "@dogged/workspace";
import type { Source, Task } from "../request.js";
import { nameOf } from "./source.js";

const KEY = "Dogged-Task-Key";

const digest = (...parts: string[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** Another list of the same name may use an id again, so a file's task is known by its title too. */
export function keyOf(source: Source, { id, title }: Task): string {
  return digest(nameOf(source), id, source.type === "provided" ? "" : title).slice(0, 16);
}

export function trailersFor(source: Source, tasks: readonly Task[]): [string, string][] {
  return tasks.flatMap((task): [string, string][] => [
    ["Dogged-Task", task.id],
    [KEY, keyOf(source, task)],
  ]);
}

/** The commit of each task key among these revisions. With `paths`, only commits that change those count. */
export async function commitsByKey(
  checkout: Checkout,
  revisions: readonly string[],
  paths: readonly string[] = [],
): Promise<Map<string, string>> {
  const format = `--format=%H %(trailers:key=${KEY},valueonly,separator=%x20)`;
  const log = await checkout.text([
    "log",
    "--no-show-signature",
    "--fixed-strings",
    `--grep=${KEY}: `,
    format,
    ...revisions,
    "--",
    ...paths,
  ]);
  const commits = new Map<string, string>();
  for (const [commit = "", ...keys] of log.split("\n").map((line) => line.split(" ")))
    for (const key of keys) commits.set(key, commit);
  return commits;
}

function slugOf(text: string): string {
  const slug = text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 48)
    .replace(/^-|-$/g, "");
  return slug || digest(text).slice(0, 8);
}

/** It is the same each time, so that the same command carries on. */
export function defaultBranch(source: Source): string {
  if (source.type !== "file") return `${PROGRAM}/${slugOf(nameOf(source))}`;
  const path = source.path ?? source.file.replace(/.*\//, "");
  return `${PROGRAM}/${slugOf(`${path.replace(/\.\w+$/, "").slice(-48)} ${source.tag ?? ""}`)}`;
}

/** A task's own branch. Ids that differ only in what a name cannot hold get different ones. */
export function branchOfTask(stem: string, id: string): string {
  const slug = slugOf(id);
  return `${stem}-${/^[A-Z]?[\d.]+$/.test(id) || slug === id ? slug : `${slug}-${digest(id).slice(0, 4)}`}`;
}

/**
 * The tasks that earlier runs have done, each with its commit. A person can reopen one that was merged where its commit
 * ticked it or closed its issue, so for those only the commits that the base lacks count.
 */
export async function doneEarlier(
  host: Host,
  source: Source,
  tasks: readonly Task[],
  { name, start, baseCommit }: Pick<BranchPlan, "name" | "start" | "baseCommit">,
  perTask: boolean,
): Promise<[string, string][]> {
  const checkout = checkoutAt(host);
  const path = source.type === "file" ? source.path : undefined;
  const [unmerged, merged, ticked] = await Promise.all([
    commitsByKey(checkout, [perTask ? `--branches=${name}-*` : start, `^${baseCommit}`]),
    commitsByKey(checkout, [baseCommit]),
    path === undefined ? undefined : commitsByKey(checkout, ["--full-history", baseCommit], [`:(literal)${path}`]),
  ]);
  return tasks.flatMap((task): [string, string][] => {
    const key = keyOf(source, task);
    const commit = unmerged.get(key) ?? (task.closes || ticked?.has(key) ? undefined : merged.get(key));
    return commit ? [[task.id, commit]] : [];
  });
}
