import { createHash } from "node:crypto";
import { readdir, readFile, readlink, stat } from "node:fs/promises";
import { join } from "node:path";
import { DoggedError } from "@dogged/errors";

const MAX_ENTRIES = 2000;
const MAX_BYTES = 64 * 1024 * 1024;
// Using a skill creates these; it is still the same skill.
const GENERATED = /^(?:\..*|node_modules|__pycache__)$/;

/** SHA-256 of a skill: the text of its manual, however that was saved, and the other files of its folder. */
export async function hashSkill(folder: string, manual: string): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify(manual));
  let entries = 0;
  let bytes = 0;
  const visit = async (directory: string): Promise<void> => {
    const found = await readdir(join(folder, directory), { withFileTypes: true });
    for (const entry of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const name = join(directory, entry.name);
      const path = join(folder, name);
      if (GENERATED.test(entry.name) || name === "SKILL.md") continue;
      const size = entry.isFile() ? (await stat(path)).size : 0;
      bytes += size;
      if (++entries > MAX_ENTRIES || bytes > MAX_BYTES) {
        throw new DoggedError("skill-too-large", `The skill in ${folder} has over ${MAX_ENTRIES} files or 64 MiB.`, {
          hint: "Give the skill a folder of its own, and keep large data outside it.",
        });
      }
      if (entry.isDirectory()) await visit(name);
      else if (entry.isSymbolicLink()) hash.update(JSON.stringify([name, await readlink(path)]));
      else if (entry.isFile()) hash.update(JSON.stringify([name, size])).update(await readFile(path));
    }
  };
  await visit("");
  return hash.digest("hex");
}
