import { type Checkpoint, openCheckpoint } from "@dogged/checkpoint-store";
import { hasCode, isDoggedError, messageOf } from "@dogged/errors";
import { cursorSchema } from "@dogged/event-log";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { runPaths } from "../store/paths.js";
import { unknownRun } from "../store/run-ids.js";
import { type Fold, foldJournal } from "./fold.js";

/** Raise it whenever `RunState` or its fold changes. There is nothing to migrate: the journal is folded again. */
const STATE_VERSION = 7;

const kindSchema = z.object({ kind: z.string() });
const savedSchema = z.object({
  versions: z.tuple([z.number(), z.number()]),
  /** A state holds absolute paths, so it does not survive a move. */
  place: z.object({ root: z.string(), directory: z.string() }).optional(),
  state: z.custom<RunState>((state) => kindSchema.safeParse(state).success),
  cursor: cursorSchema,
  seq: z.number(),
});

function checkpointOf(host: Host, id: string): Checkpoint<z.infer<typeof savedSchema>> {
  return openCheckpoint(runPaths(host.project, id).checkpoint, { schema: savedSchema, version: 1 });
}

/** `fold` must be of acknowledged events only. A failure costs only speed, so it is a warning. */
export async function saveCheckpoint(host: Host, fold: Fold): Promise<void> {
  const { id, kind } = fold.state;
  try {
    const place = { root: host.project.mainRoot, directory: host.project.directory };
    const { stateVersion } = host.registry.runKind(kind);
    await checkpointOf(host, id).save({ ...fold, place, versions: [STATE_VERSION, stateVersion] });
  } catch (error) {
    host.warn(`The checkpoint of run ${id} was not saved, which loses nothing: ${messageOf(error)}`);
  }
}

async function loadCheckpoint(host: Host, id: string): Promise<Fold | undefined> {
  try {
    const saved = (await checkpointOf(host, id).load())?.value;
    if (saved?.versions[0] !== STATE_VERSION) return undefined;
    if (saved.place?.root !== host.project.mainRoot || saved.place.directory !== host.project.directory)
      return undefined;
    return saved.versions[1] === host.registry.runKind(saved.state.kind).stateVersion ? saved : undefined;
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    if (error.code !== "unknown-run-kind") host.warn(`The checkpoint of run ${id} is ignored: ${error.message}`);
    return undefined;
  }
}

/** The present state of a run, for anyone. With `earlier`, only what is new is read, and `earlier` is changed. */
export async function readRun(host: Host, id: string, earlier?: Fold): Promise<Fold> {
  if (!/^\w[\w.+-]{0,250}$/.test(id)) throw unknownRun(id, host.project);
  const from = earlier ?? (await loadCheckpoint(host, id));
  try {
    return await foldJournal(host, id, from);
  } catch (error) {
    // The journal was cut or restored since the checkpoint was saved, and the journal is the truth.
    if (!from || !hasCode(error, "cursor-invalid", "log-damaged")) throw error;
    return foldJournal(host, id);
  }
}
