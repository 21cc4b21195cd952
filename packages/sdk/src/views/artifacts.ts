import { lstat, readdir, realpath } from "node:fs/promises";
import { basename, join } from "node:path";
import { defineOperation, pathWithin, type Runtime, readTextFile, runIdSchema, runPaths } from "@dogged/core";
import { DoggedError, ignoring } from "@dogged/errors";
import { unlessMissing } from "@dogged/system";
import { z } from "zod";

export interface ArtifactFile {
  /** From the run's artifacts folder, with `/`. */
  readonly path: string;
  readonly bytes: number;
}

export const FOR_PAGE = {
  runField: "id",
  readOnly: true,
  callers: ["person", "step", "page"],
  command: false,
} as const;
const MOST_LISTED = 50_000;
const LARGEST_READ = 2 * 1024 * 1024;

/** Agents write there, so the folder itself may have been swapped for a link: its own name is not resolved. */
async function folderOf(runtime: Runtime, id: string): Promise<string> {
  const { directory, artifacts } = runPaths(runtime.host.project, id);
  return join(await realpath(directory), basename(artifacts));
}

async function* filesIn(folder: string, path: string): AsyncGenerator<ArtifactFile> {
  const stats = await unlessMissing(lstat(join(folder, path)));
  if (stats?.isFile()) yield { path, bytes: stats.size };
  if (!stats?.isDirectory()) return;
  const names = (await unlessMissing(readdir(join(folder, path)))) ?? [];
  for (const name of names.sort()) yield* filesIn(folder, join(path, name));
}

export const artifacts = defineOperation({
  name: "artifacts",
  description: "The files in a run's artifacts folder. Links are left out.",
  input: z.strictObject({ id: runIdSchema }),
  ...FOR_PAGE,
  async run({ id }, { runtime }): Promise<{ files: ArtifactFile[]; truncated: boolean }> {
    const files: ArtifactFile[] = [];
    for await (const file of filesIn(await folderOf(runtime, id), "")) {
      if (files.length === MOST_LISTED) return { files, truncated: true };
      files.push(file);
    }
    return { files, truncated: false };
  },
});

export const artifact = defineOperation({
  name: "artifact",
  description: "The text of one file in a run's artifacts folder. A path or a link that leads out of it is refused.",
  input: z.strictObject({
    id: runIdSchema,
    path: z
      .string()
      .min(1)
      .refine((path) => !path.includes("\0"), "expected a path"),
  }),
  ...FOR_PAGE,
  async run({ id, path }, { runtime }): Promise<{ text: string }> {
    const folder = await folderOf(runtime, id);
    // One answer for a file outside and for none, so that it tells nothing about the rest of the disk.
    const locate = async (): Promise<string> => {
      const real = await unlessMissing(realpath(join(folder, path))).catch(ignoring("ELOOP", "ENAMETOOLONG", "EACCES"));
      if (real && pathWithin(folder, real) !== undefined) return real;
      throw new DoggedError("unknown-artifact", `Run ${id} has no artifact ${JSON.stringify(path.slice(0, 200))}.`, {
        hint: `Choose a file inside ${folder}.`,
      });
    };
    const content = await readTextFile(await locate(), { maxBytes: LARGEST_READ });
    // A link may have been put in its place meanwhile.
    await locate();
    return { text: content };
  },
});
