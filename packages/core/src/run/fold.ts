import { existsSync } from "node:fs";
import { join } from "node:path";
import { DoggedError, hasCode, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { type Cursor, readLogBatches } from "@dogged/event-log";
import {
  isRunEvent,
  type JournalEvent,
  journalEventSchema,
  type KindEvent,
  RUN_FORMAT,
  type RunEventOf,
  runEventSchema,
} from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunKind } from "../contracts/run-kind.js";
import type { RunState } from "../contracts/run-state.js";
import { relocationOf } from "../store/former-places.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { unknownRun } from "../store/run-ids.js";
import { applyEvent, initialState } from "./state.js";

/** A run's state as of one place in its journal. */
export interface Fold {
  readonly state: RunState;
  readonly cursor: Cursor;
  readonly seq: number;
}

/** Checks a core event against its schema. A run kind's events are checked as they are applied. */
export function parseEvent(event: KindEvent): KindEvent {
  return isRunEvent(event) ? runEventSchema.parse(event) : event;
}

export async function loadInput(host: Host, created: RunEventOf<"run.created">): Promise<unknown> {
  const stored = await openPayloads(runPaths(host.project, created.id)).load(created.input);
  return host.registry.runKind(created.kind).input.parse(stored);
}

export function parseCreated(event: JournalEvent, id: string): RunEventOf<"run.created"> {
  if (typeof event.format === "number" && event.format > RUN_FORMAT) {
    throw new DoggedError("newer-format", `Run ${id} was stored by a newer Dogged (format ${event.format}).`, {
      hint: "Upgrade Dogged.",
    });
  }
  const created = runEventSchema.parse(event);
  if (created.type !== "run.created") throw new Error("the journal does not begin with run.created");
  return created;
}

function missingJournal(host: Host, id: string, cause?: unknown): DoggedError {
  const { checkpoint, directory, journal } = runPaths(host.project, id);
  // A run that was never created has neither a checkpoint nor an attempt.
  if (!existsSync(checkpoint) && !existsSync(join(directory, "attempts"))) return unknownRun(id, host.project, cause);
  return new DoggedError("journal-missing", `The journal of run ${id} is gone.`, {
    hint: `Restore ${journal} from a backup, or remove the run: ${PROGRAM} clear ${id}`,
    cause,
  });
}

type Visitor = (event: KindEvent, seq: number) => void;

/** Folds a run's journal, from its start or from an earlier fold, which is changed in place. */
export async function foldJournal(host: Host, id: string, from?: Fold, visit?: Visitor): Promise<Fold> {
  let { state, cursor, seq = 0 } = from ?? {};
  let kind: RunKind | undefined = state && host.registry.runKind(state.kind);
  try {
    const paths = runPaths(host.project, id);
    const relocate = relocationOf(paths);
    for await (const batch of readLogBatches(paths.journal, { schema: journalEventSchema, from: cursor })) {
      for (const entry of batch) {
        // Each owner writes a segment of its own.
        const sameOwner = entry.cursor.segment === cursor?.segment;
        const line = relocate(entry.event);
        const { at, ...stored } = line;
        ({ cursor, seq } = entry);
        if (state && kind) {
          const event = parseEvent(stored);
          applyEvent(state, event, at, kind, sameOwner);
          visit?.(event, seq);
        } else {
          const created = parseCreated(line, id);
          kind = host.registry.runKind(created.kind);
          state = initialState(created, at, kind.initial(await loadInput(host, created)));
          visit?.(created, seq);
        }
      }
    }
  } catch (cause) {
    if (hasCode(cause, "log-missing")) throw missingJournal(host, id, cause);
    if (isDoggedError(cause)) throw cause;
    throw new DoggedError("journal-unreadable", `Event ${seq} of run ${id} cannot be read: ${messageOf(cause)}`, {
      hint: `It may be from a newer Dogged. To give the run up: ${PROGRAM} clear ${id}`,
      cause,
    });
  }
  if (!state || !cursor) throw missingJournal(host, id);
  return { state, cursor, seq };
}
