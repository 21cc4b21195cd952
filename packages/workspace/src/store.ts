import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeDirectory, systemClock, writeDurably } from "@dogged/system";
import { statOf } from "./files.js";

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** A file name that stands for these values. */
export const keyOf = (...values: unknown[]): string => createHash("sha1").update(JSON.stringify(values)).digest("hex");

/** An unused path on the store's file system. */
export const scratchPath = (store: string): string => join(store, "tmp", randomUUID());

/** Makes `store` a bare git repository unless it is one, and clears away what crashed writers left long ago. */
export async function prepareStore(store: string): Promise<void> {
  if (!existsSync(join(store, "HEAD"))) {
    for (const folder of ["objects/pack", "refs", "tmp"]) await makeDirectory(join(store, folder));
    await writeDurably(join(store, "config"), "[core]\n\trepositoryformatversion = 0\n\tbare = true\n");
    await writeDurably(join(store, "HEAD"), "ref: refs/heads/main\n");
  }
  await makeDirectory(join(store, "tmp"));
  for (const name of readdirSync(join(store, "tmp"))) {
    const path = join(store, "tmp", name);
    const age = systemClock.now() - (statOf(path)?.mtimeMs ?? Number.POSITIVE_INFINITY);
    if (age > ABANDONED_AFTER_MS) rmSync(path, { recursive: true, force: true });
  }
}

/** Durably writes a small file of the store. */
export async function writeNote(store: string, name: string, content = ""): Promise<void> {
  const path = join(store, name);
  await makeDirectory(dirname(path));
  await writeDurably(path, content, { stagingDirectory: join(store, "tmp") });
}

export const hasNote = (store: string, name: string): boolean => existsSync(join(store, name));

/** Names a tree that is about to be overwritten, so that it can be found even if its caller never learns the id. */
export async function keepOverwritten(store: string, tree: string): Promise<void> {
  await writeNote(store, `refs/overwritten/${tree}`, `${tree}\n`);
}
