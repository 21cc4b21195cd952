import { basename } from "node:path";
import {
  type Approval,
  clip,
  firstLine,
  listed,
  PROGRAM,
  pendingApprovals,
  type RunState,
  type RunView,
} from "@dogged/core";
import type { ScriptEvent } from "./events.js";
import { openQuestions } from "./mailbox.js";
import type { ScriptData } from "./state.js";

/** What a script adds to the view of its run. Times are ISO 8601. */
export interface ScriptFields {
  readonly file: string;
  readonly result?: unknown;
  readonly phases: readonly { name: string; startedAt: string; endedAt?: string | undefined }[];
  /** Without those that a `retry` overcame. */
  readonly failedCalls: readonly { call: string; label: string; error: string }[];
  /** The calls that were not served from the journal since the last edit or failure, and why. */
  readonly misses: readonly { call: string; label: string; reason: string; message: string }[];
  /** Files that a finished call wrote and that someone else had changed by the last resume. */
  readonly drift: readonly string[];
  /** Each version of the script that ran. `copy` is a folder with its source. */
  readonly versions: readonly { at: string; changed: readonly string[]; copy: string }[];
  readonly approvals: readonly Approval[];
  /** `node` is what `send` takes. */
  readonly questions: readonly { id: string; node: string; body: string }[];
  /** Messages that came while no question was open. Each will answer one of the next questions. */
  readonly unreadMessages: number;
}
export type ScriptView = RunView & ScriptFields;

export const LONGEST_TOLD = 2000;

const iso = (at: number): string => new Date(at).toISOString();

export function view({ data }: Readonly<RunState<ScriptData>>): ScriptFields & Record<string, unknown> {
  return {
    file: data.file,
    result: data.result,
    phases: data.phases.map(({ name, startedAt, endedAt }) => ({
      name,
      startedAt: iso(startedAt),
      endedAt: endedAt === undefined ? undefined : iso(endedAt),
    })),
    failedCalls: Object.values(data.failures),
    misses: Object.values(data.misses).map(({ call, label, reason, message }) => ({ call, label, reason, message })),
    drift: data.drift,
    versions: data.versions.map(({ at, changed, copy }) => ({ at: iso(at), changed, copy })),
    approvals: pendingApprovals(data.approvals),
    questions: openQuestions(data.mailbox).map(({ id, body }) => ({ id, node: id, body })),
    unreadMessages: data.mailbox.unasked.length,
  };
}

export function describe(event: ScriptEvent, runId: string): string | undefined {
  switch (event.type) {
    case "script.loaded":
      if (event.changed.length === 0) return undefined;
      return `Edited: ${listed(event.changed.map((file) => basename(file)))}. Unchanged calls are reused.`;
    case "script.drifted":
      if (event.paths.length === 0) return undefined;
      return `Changed since a finished call wrote them, and left as they are: ${listed(event.paths)}`;
    case "script.began":
      return event.label && `${event.call}: ${event.label}`;
    case "script.missed":
      return `${event.call} (${event.label}) is not reused: ${event.message}`;
    case "script.failed":
      return `${event.call} (${event.label}) failed: ${firstLine(event.error, 300)}`;
    case "script.phase":
      return `Phase: ${event.name}`;
    case "script.log":
      return event.text;
    case "mail.opened":
      return event.answer === undefined
        ? `Question: ${event.body}\nAnswer with: ${PROGRAM} send ${runId} "${event.id}: TEXT"`
        : `Question: ${event.body}\nAnswered by the message that was waiting: ${clip(event.answer, LONGEST_TOLD)}`;
    case "mail.received":
      return `${event.id ? `Answer to ${event.id}` : "Message, kept for the next question"}: ${clip(event.text, LONGEST_TOLD)}`;
    case "approval.requested":
      return `Approval wanted: ${event.message}\nGive it with: ${PROGRAM} approve ${runId} ${event.node}`;
    default:
      return undefined;
  }
}
