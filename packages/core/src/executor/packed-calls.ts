// The output of many finished calls in few files. `attempts/packs/NAME.data` has the bytes, and `NAME.json` says where
// each file lies in them. A pack never changes, and its files are deleted only once it is on disk.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { join, relative } from "node:path";
import { DoggedError } from "@dogged/errors";
import { makeDirectory, tryParseJson, writeDurably } from "@dogged/system";
import { z } from "zod";
import { namesIn } from "../store/state-directories.js";

export const PACKS_FOLDER = "packs";

const indexSchema = z.object({
  format: z.literal(1),
  /** By the name of the attempt's folder, and then by the path inside it: the offset and the length. */
  attempts: z.record(z.string(), z.record(z.string(), z.tuple([z.int().min(0), z.int().min(0)]))),
});
type Index = z.infer<typeof indexSchema>["attempts"];

/** The indexes of the run that was read last, by path. */
let indexes = new Map<string, Index>();

function readIndex(path: string): Index {
  const { data, error } = indexSchema.safeParse(tryParseJson(readFileSync(path, "utf8")));
  if (data) return data.attempts;
  throw new DoggedError("pack-damaged", `The list of packed output in ${path} cannot be read.`, {
    hint: "Restore it from a backup, or delete it to read the rest of the run's output.",
    cause: error,
  });
}

/** The packs that hold a part of the attempt that `path` lies in, each with the place of that very file, if it has it. */
function packsFor(path: string): { data: string; place: [number, number] | undefined }[] {
  const [, attempts, attempt, inside = ""] = /^(.*\/attempts)\/([^/]+\.\d+)(?:\/(.+))?$/.exec(path) ?? [];
  if (!attempts || !attempt) return [];
  const folder = join(attempts, PACKS_FOLDER);
  const files = namesIn(folder).flatMap((name) => (name.endsWith(".json") ? join(folder, name) : []));
  if (files.length > 0) indexes = new Map(files.map((file) => [file, indexes.get(file) ?? readIndex(file)]));
  return files.flatMap((file) => {
    const places = indexes.get(file)?.[attempt];
    return places ? { data: file.replace(/json$/, "data"), place: places[inside] } : [];
  });
}

/** Whether the attempt that `path` lies in has been packed. All of its calls are then over. */
export const isPacked = (path: string): boolean => packsFor(path).length > 0;

/** What the file at `path` held when it was packed. Ask once the file is found missing, or the packing may come between. */
export function readPacked(path: string): Buffer | undefined {
  const { data, place } = packsFor(path).find((pack) => pack.place) ?? {};
  if (!data || !place) return undefined;
  const bytes = Buffer.alloc(place[1]);
  const fd = openSync(data, "r");
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, place[0]));
  } finally {
    closeSync(fd);
  }
}

/** Durably stores copies of `files`, which are given by the folder of their attempt in `attempts`. */
export async function writePack(attempts: string, files: ReadonlyMap<string, readonly string[]>): Promise<void> {
  const index: Index = {};
  const parts: Buffer[] = [];
  let offset = 0;
  for (const [attempt, paths] of files) {
    const places: Index[string] = {};
    for (const path of paths) {
      const bytes = readFileSync(path);
      places[relative(attempt, path)] = [offset, bytes.length];
      parts.push(bytes);
      offset += bytes.length;
    }
    index[relative(attempts, attempt)] = places;
  }
  const name = join(attempts, PACKS_FOLDER, randomUUID());
  await makeDirectory(join(attempts, PACKS_FOLDER));
  await writeDurably(`${name}.data`, Buffer.concat(parts));
  await writeDurably(`${name}.json`, JSON.stringify({ format: 1, attempts: index }));
}
