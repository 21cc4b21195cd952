import { createHash } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "@dogged/system";
import { type GitRemote, withoutCredentials } from "../git-remote.js";

const prefixOf = (ref: string): string => ref.slice(0, ref.lastIndexOf("/") + 1);

/** The calls whose refs are no longer needed. They are noted on disk, so a later run removes what this one could not. */
export class SpentRefs {
  /** How many calls were added since the last sweep began. */
  added = 0;
  private readonly directory: string;

  constructor(home: string, url: string) {
    const name = createHash("sha256").update(withoutCredentials(url)).digest("hex").slice(0, 16);
    this.directory = join(home, "spent-refs", name);
  }

  async add(prefix: string): Promise<void> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    await writeFile(join(this.directory, encodeURIComponent(prefix)), "");
    this.added++;
  }

  async sweep(remote: GitRemote): Promise<void> {
    this.added = 0;
    const names = (await unlessMissing(readdir(this.directory))) ?? [];
    if (names.length === 0) return;
    const spent = new Set(names.map(decodeURIComponent));
    await remote.remove((await remote.list()).filter((ref) => spent.has(prefixOf(ref))));
    for (const name of names) await rm(join(this.directory, name), { force: true });
  }
}
