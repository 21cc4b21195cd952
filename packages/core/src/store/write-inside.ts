import { lstat, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { DoggedError, ignoring } from "@dogged/errors";

/** Writes a file below a folder that agents write to as well. It follows no link, which could lead out of their sandbox. */
export async function writeInside(folder: string, path: string, text: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  let reached = folder;
  for (const name of relative(folder, dirname(path)).split(sep).filter(Boolean)) {
    reached = join(reached, name);
    await mkdir(reached, { mode: 0o700 }).catch(ignoring("EEXIST"));
    if ((await lstat(reached)).isSymbolicLink())
      throw new DoggedError("unexpected-link", `${reached} is a link, and no folder.`, { hint: "Remove it." });
  }
  await rm(path, { force: true });
  await writeFile(path, text, { mode: 0o600, flag: "wx" });
}
