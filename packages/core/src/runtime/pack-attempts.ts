// A long run would leave several files for each of its steps, so it packs those of the finished ones as it stops.
import { readdirSync, rmdirSync, statSync, unlinkSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { messageOf } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import { isCallAlive, transcriptFiles } from "../executor/call-directory.js";
import { PACKS_FOLDER, writePack } from "../executor/packed-calls.js";
import { CLOSING_FILE } from "../guard/closing.js";
import type { Journal } from "../run/journal.js";
import { namesIn } from "../store/state-directories.js";

/** A run with no more attempts than this keeps them as plain files. */
const MOST_UNPACKED = 100;
const LARGEST_PACKED_FILE = 1024 * 1024;
const PACK = { attempts: 1000, bytes: 4 * 1024 * 1024 };

/** They serve to take up a call that was cut off. The journal has what they say of one that has finished. */
const RECOVERY_FILES = new Set(["process.jsonl", "stop.json", "worked", "result.json", CLOSING_FILE]);
/** By their path inside a call's folder. */
const OUTPUT_FILES = new Set(transcriptFiles());

/** What is to go of one attempt. Any other file may be named somewhere by its path, and stays. */
interface Contents {
  readonly attempt: string;
  readonly output: string[];
  readonly recovery: string[];
  /** The innermost first. */
  readonly folders: string[];
  bytes: number;
}

/** `undefined` while a keeper may still write there. */
async function contentsOf(attempt: string): Promise<Contents | undefined> {
  const found: Contents = { attempt, output: [], recovery: [], folders: [], bytes: 0 };
  const visit = (call: string, folder: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && /^(\d|driver)$/.test(entry.name)) visit(call, path);
      if (!entry.isFile() || basename(folder) === "driver") continue;
      const size = OUTPUT_FILES.has(relative(call, path)) ? statSync(path).size : Infinity;
      if (RECOVERY_FILES.has(entry.name)) found.recovery.push(path);
      else if (size <= LARGEST_PACKED_FILE) {
        found.output.push(path);
        found.bytes += size;
      }
    }
    found.folders.push(folder);
  };
  for (const entry of readdirSync(attempt, { withFileTypes: true })) {
    const path = join(attempt, entry.name);
    if (entry.isDirectory() && (await isCallAlive(path))) return undefined;
    if (entry.isDirectory()) visit(path, path);
    else if (entry.name === CLOSING_FILE || entry.name === "whereabouts.txt") found.recovery.push(path);
  }
  found.folders.push(attempt);
  return found;
}

async function replaceByPack(journal: Journal, folder: string, batch: readonly Contents[]): Promise<void> {
  const withFiles = batch.filter(({ output, recovery }) => output.length + recovery.length > 0);
  if (withFiles.length > 0) await writePack(folder, new Map(withFiles.map(({ attempt, output }) => [attempt, output])));
  // This also puts the steps' results on disk, without which a successor would need their files.
  await journal.assertOwner();
  for (const { output, recovery, folders } of batch) {
    for (const path of [...recovery, ...output]) unlinkSync(path);
    for (const path of folders) ifPresent(() => rmdirSync(path), "ENOTEMPTY", "EEXIST");
  }
}

/** Call it while no step runs. It gives way to `signal`, and a failure costs only room, so it is a warning. */
export async function packAttempts(host: Host, journal: Journal, signal: AbortSignal): Promise<void> {
  const { paths, state } = journal;
  const folder = join(paths.directory, "attempts");
  const open = new Set(Object.values(state.open).map((step) => basename(paths.attempt(step))));
  const names = namesIn(folder).filter((name) => name !== PACKS_FOLDER && !open.has(name));
  if (names.length <= MOST_UNPACKED) return;
  try {
    let batch: Contents[] = [];
    let bytes = 0;
    for (const [index, name] of names.entries()) {
      if (signal.aborted) return;
      const contents = await contentsOf(join(folder, name));
      if (contents) batch.push(contents);
      bytes += contents?.bytes ?? 0;
      if (batch.length < PACK.attempts && bytes < PACK.bytes && index < names.length - 1) continue;
      await replaceByPack(journal, folder, batch);
      [batch, bytes] = [[], 0];
    }
  } catch (error) {
    journal.broken.throwIfAborted();
    host.warn(`The output of run ${state.id} was not all packed, which loses nothing: ${messageOf(error)}`);
  }
}
