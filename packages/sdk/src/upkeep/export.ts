import { isUtf8 } from "node:buffer";
import { constants, createWriteStream, existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { copyFile, link, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import {
  defineOperation,
  isActive,
  projectPaths,
  type Runtime,
  readChanges,
  readSnapshots,
  redactJson,
  runIdSchema,
  runIds,
  runPaths,
  shownPatch,
  topRunId,
  wholeEvents,
} from "@dogged/core";
import { DoggedError, hasCode, ignoring, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { readLogs } from "../operations/logs.js";
import { handlingFor } from "../overrides.js";
import { ARCHIVE_FORMAT, type ArchiveLine, LARGEST_ARCHIVE, LOGS_FILE, RUNS_FOLDER, replacePath } from "./archive.js";

const LARGEST_FILE = 8 * 1024 * 1024;

/** Links are never followed: they may lead anywhere. */
function* filesBelow(directory: string, path: string): Generator<string> {
  const stats = lstatSync(join(directory, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) yield* stats ? [path] : [];
  else for (const name of readdirSync(join(directory, path)).sort()) yield* filesBelow(directory, `${path}/${name}`);
}

/** Only text can be searched for secrets. */
function textOf(path: string): string | undefined {
  const stats = lstatSync(path);
  const bytes = stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path) : undefined;
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

async function logsOf(run: string, context: SessionContext): Promise<string> {
  let text = "";
  for await (const entry of readLogs({ id: run, prompts: true }, context)) {
    if (text.length > LARGEST_FILE)
      return `${text}${JSON.stringify({ run, type: "host", text: "The rest was not exported." })}\n`;
    text += `${JSON.stringify(redactJson(entry, context.runtime.host.redact))}\n`;
  }
  return text;
}

/** Snapshots hold raw source and do not travel, so a run's work goes as a patch. */
async function patchOf(context: SessionContext, run: string): Promise<string> {
  const { runtime } = context;
  const { host } = runtime;
  const { kind, imported } = await runtime.state(run);
  if (imported) return "";
  // A run of an earlier Dogged may have kept no record of its changes.
  const pair = await handlingFor(context, kind).changes(runtime, run).catch(ignoring("unsupported-command"));
  return pair ? (await shownPatch(await readSnapshots(host, run), pair, host.redact)).patch : "";
}

/** The stored file is exact, so it is made again in the form that may be shown. */
async function undonePatch(runtime: Runtime, run: string, file: string): Promise<string | undefined> {
  const { host } = runtime;
  const text = textOf(file);
  if (text === undefined || text.includes("\nGIT binary patch\n")) return undefined;
  const { patched } = (await readChanges(host, run)).find(({ patch }) => patch === file) ?? {};
  const state = await runtime.state(run);
  return patched && !state.imported
    ? (await shownPatch(await readSnapshots(host, run), patched, host.redact)).patch
    : text;
}

async function* linesOf(id: string, context: SessionContext, leftOut: string[]): AsyncGenerator<ArchiveLine> {
  const { runtime } = context;
  const { host } = runtime;
  yield { archive: "dogged-run", format: ARCHIVE_FORMAT, id };
  for (const run of (await runIds(host.project)).filter((name) => topRunId(name) === id).sort()) {
    for await (const event of wholeEvents(host, run)) yield { run, event };
    const { directory } = runPaths(host.project, run);
    for (const file of ["artifacts", "undone", "receipt.json"].flatMap((path) => [...filesBelow(directory, path)])) {
      const path = join(directory, file);
      const text = file.startsWith("undone/") ? await undonePatch(runtime, run, path) : textOf(path);
      if (text === undefined) leftOut.push(`${run}/${file}`);
      else yield { run, file, text };
    }
    yield { run, file: LOGS_FILE, text: await logsOf(run, context) };
    const patch = await patchOf(context, run);
    if (patch.length > LARGEST_FILE || patch.includes("\nGIT binary patch\n"))
      leftOut.push(`${run}/artifacts/changes.patch`);
    else if (patch) yield { run, file: "artifacts/changes.patch", text: patch };
  }
  yield { end: true };
}

export const exportRun = defineOperation({
  name: "export",
  description: "Write a run to one archive, with secrets masked.",
  input: z.strictObject({ id: runIdSchema, output: z.string().min(1).optional().describe("Default: ID.dogged.gz") }),
  runField: "id",
  callers: ["person", "step"],
  fields: { output: { flag: "-o, --output <file>" } },
  command: { group: "Upkeep", examples: ["export last"] },
  async run({ id: named, output }, context: SessionContext): Promise<{ id: string; file: string; leftOut: string[] }> {
    const { runtime, cwd } = context;
    const { host } = runtime;
    const id = topRunId(named);
    if (isActive((await runtime.status(id)).status)) {
      throw new DoggedError("run-busy", `Run ${id} is still at work.`, { hint: `${PROGRAM} wait ${id}` });
    }
    const file = resolve(cwd, output ?? `${id}.dogged.gz`);
    if (existsSync(file))
      throw new DoggedError("file-exists", `${file} exists.`, { hint: "Name another file with --output." });
    if (!existsSync(dirname(file))) {
      throw new DoggedError("invalid-input", `There is no folder ${dirname(file)}.`, {
        hint: "Create it, or name another file with --output.",
      });
    }
    const leftOut: string[] = [];
    async function* masked(): AsyncGenerator<string> {
      let size = 0;
      const { runs } = projectPaths(host.project);
      for await (const line of linesOf(id, context, leftOut)) {
        const json = replacePath(JSON.stringify(redactJson(line, host.redact)), runs, RUNS_FOLDER);
        size += Buffer.byteLength(json) + 1;
        if (size > LARGEST_ARCHIVE) {
          throw new DoggedError("archive-too-large", `Run ${id} takes more than 256 MiB.`, {
            hint: `${PROGRAM} report ${id}`,
          });
        }
        yield `${json}\n`;
      }
    }
    const staged = `${file}.${process.pid}.tmp`;
    try {
      await pipeline(masked, createGzip(), createWriteStream(staged, { flags: "wx", flush: true }));
      await link(staged, file).catch((error: unknown) => {
        // FAT and many shared folders have no hard links.
        if (!hasCode(error, "EPERM", "ENOTSUP", "ENOSYS")) throw error;
        return copyFile(staged, file, constants.COPYFILE_EXCL);
      });
    } finally {
      await rm(staged, { force: true });
    }
    return { id, file, leftOut };
  },
  render: ({ file, leftOut }) => [
    `Wrote ${file}`,
    ...leftOut.map((path) => `Left out, as it is not text or is over 8 MiB: ${path}`),
  ],
});
