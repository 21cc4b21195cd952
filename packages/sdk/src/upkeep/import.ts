import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { defineOperation, projectPaths, RunImport, type RunView } from "@dogged/core";
import { DoggedError, hasCode, messageOf, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import {
  ARCHIVE_FORMAT,
  archiveLineSchema,
  LARGEST_ARCHIVE,
  LARGEST_LINE,
  MOST_LINES,
  manifestSchema,
  RUNS_FOLDER,
  replacePath,
} from "./archive.js";

function invalid(file: string, problem: string, cause?: unknown): DoggedError {
  return new DoggedError("invalid-archive", `${file} ${problem}`, {
    hint: `Give a file that \`${PROGRAM} export\` wrote.`,
    cause,
  });
}

async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    // A failure of either stream also ends the reading below.
    for await (const chunk of pipeline(createReadStream(file), createGunzip(), () => undefined)) {
      size += chunk.length;
      if (size > LARGEST_ARCHIVE) break;
      yield chunk;
    }
  } catch (cause) {
    if (hasCode(cause, "ENOENT")) throw invalid(file, "does not exist.", cause);
    throw invalid(file, `cannot be unpacked: ${messageOf(cause)}.`, cause);
  }
  if (size > LARGEST_ARCHIVE) throw tooLarge(file, "unpacks to more than 256 MiB");
}

function tooLarge(file: string, what: string): DoggedError {
  return new DoggedError("archive-too-large", `${file} ${what}.`, {
    hint: `Ask for a \`${PROGRAM} report\` of the run instead.`,
  });
}

async function* linesOf(file: string): AsyncGenerator<string> {
  let pending: Buffer[] = [];
  let [length, count] = [0, 0];
  for await (const chunk of chunksOf(file)) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      if (++count > MOST_LINES) throw tooLarge(file, "has more than a million records");
      yield Buffer.concat([...pending, chunk.subarray(start, end)]).toString();
      [pending, length, start] = [[], 0, end + 1];
    }
    pending.push(chunk.subarray(start));
    length += chunk.length - start;
    if (length > LARGEST_LINE) throw tooLarge(file, "has a record of more than 64 MiB");
  }
}

function parseLine<Value>(file: string, schema: z.ZodType<Value>, line: string): Value {
  try {
    return schema.parse(JSON.parse(line));
  } catch (cause) {
    throw invalid(file, "is not an archive of a run, or is damaged.", cause);
  }
}

export const importRun = defineOperation({
  name: "import",
  description: "Add an exported run, to be read. It can never be run.",
  input: z.strictObject({ file: z.string().min(1) }),
  callers: ["person", "step"],
  command: { group: "Upkeep", args: ["file"], examples: ["import fix-1.dogged.gz"] },
  async run({ file: given }, { runtime, cwd }): Promise<RunView> {
    const file = resolve(cwd, given);
    // Its size is checked in full before anything is written.
    for await (const _line of linesOf(file));
    const { runs } = projectPaths(runtime.host.project);
    let started: { id: string; copy: RunImport } | undefined;
    try {
      for await (const text of linesOf(file)) {
        if (!started) {
          const { id, format } = parseLine(file, manifestSchema, text);
          if (format > ARCHIVE_FORMAT) {
            throw new DoggedError("newer-format", `${file} is from a newer Dogged.`, { hint: "Upgrade Dogged." });
          }
          started = { id, copy: new RunImport(runtime.host, id) };
          continue;
        }
        const line = parseLine(file, archiveLineSchema, replacePath(text, RUNS_FOLDER, runs));
        if ("event" in line) await started.copy.addEvent(line.run, line.event);
        else if ("file" in line) await started.copy.addFile(line.run, line.file, line.text);
        else return await started.copy.finish().then(() => runtime.status(started?.id ?? ""));
      }
      throw invalid(file, "is cut short.");
    } finally {
      await started?.copy.close();
    }
  },
});
