// The output of many finished calls in few files. `attempts/packs/NAME.data` has the bytes, and `NAME.json` says where
// each file lies in them. A pack never changes, and its files are deleted only once it is on disk.
import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, readSync } from "node:fs";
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

/** The data file that holds an attempt's output, and the places in it. */
interface Packed {
  readonly data: string;
  readonly places: Index[string];
}

/** The indexes that have been read in the folder that was looked at last, and their attempts by name. */
let known = { folder: "", indexes: new Set<string>(), attempts: new Map<string, Packed>() };

function readIndex(path: string): Index {
  const { data, error } = indexSchema.safeParse(tryParseJson(readFileSync(path, "utf8")));
  if (data) return data.attempts;
  throw new DoggedError("pack-damaged", `The list of packed output in ${path} cannot be read.`, {
    hint: "Restore it from a backup, or delete it to read the rest of the run's output.",
    cause: error,
  });
}

function packOf(folder: string, attempt: string): Packed | undefined {
  const found = known.folder === folder ? known.attempts.get(attempt) : undefined;
  if (found && existsSync(found.data)) return found;
  // A pack that is gone was of a removed run, whose id may be in use again.
  if (found || known.folder !== folder) known = { folder, indexes: new Set(), attempts: new Map() };
  for (const name of namesIn(folder).filter((file) => file.endsWith(".json") && !known.indexes.has(file))) {
    const data = join(folder, name.replace(/json$/, "data"));
    for (const [key, places] of Object.entries(readIndex(join(folder, name)))) {
      // After a crash in the middle of the deleting, a later pack has only the rest of an attempt's files.
      const isFuller = Object.keys(places).length >= Object.keys(known.attempts.get(key)?.places ?? {}).length;
      if (isFuller) known.attempts.set(key, { data, places });
    }
    known.indexes.add(name);
  }
  return known.attempts.get(attempt);
}

/** The pack of the attempt that `path` lies in, with the place of that very file if it has it. */
function locate(path: string): { data: string; place: [number, number] | undefined } | undefined {
  const [, attempts, attempt, inside = ""] = /^(.*\/attempts)\/([^/]+\.\d+)(?:\/(.+))?$/.exec(path) ?? [];
  const pack = attempts && attempt ? packOf(join(attempts, PACKS_FOLDER), attempt) : undefined;
  return pack && { data: pack.data, place: pack.places[inside] };
}

/** Whether the attempt that `path` lies in has been packed. All of its calls are then over. */
export const isPacked = (path: string): boolean => locate(path) !== undefined;

/** What the file at `path` held when it was packed. Ask once the file is found missing, or the packing may come between. */
export function readPacked(path: string): Buffer | undefined {
  const { data, place } = locate(path) ?? {};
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
