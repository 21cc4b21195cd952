import { defineOperation, type EventOptions, isRunEvent, type RunView, runIdSchema, type Usage } from "@dogged/core";
import type { NodeStatus, NodeView } from "@dogged/dag";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { endingReader, type Summary } from "../step-endings.js";
import { currentView } from "./current.js";
import { changesUnrecorded, journalStamp, ticks } from "./polling.js";
import { type RunWarning, readWarnings } from "./warnings.js";

/** A node in a graph. `node` gives the rest. */
export interface NodeState extends Pick<NodeView, "item" | "reason" | "tries" | "timeMs" | "origin"> {
  readonly id: string;
  /** `interrupted`: it was running when the run's runner died. */
  readonly status: NodeStatus | "interrupted";
}

/** The start or the end of one attempt of a step. An end comes again if the run later says that the step failed. */
export type StepMark = {
  readonly seq: number;
  readonly at: number;
  readonly step: string;
  readonly attempt: number;
} & (
  | { readonly type: "started"; readonly label?: string | undefined }
  | {
      readonly type: "finished";
      readonly status: Summary["status"];
      readonly usage?: Usage | undefined;
      /** Its runner died, so its span holds the time until the run was resumed. */
      readonly resumed?: true | undefined;
    }
);

export interface RunChange {
  /** The last journal event that this change covers. Give it as `after` to go on from here. */
  readonly seq: number;
  /** The run without its `nodes`, if it differs from the last one given. */
  readonly view?: RunView | undefined;
  /** The nodes that differ from the last ones given. */
  readonly nodes: readonly NodeState[];
  readonly marks: readonly StepMark[];
  /** The latest warnings of its background runners, if they differ from the last ones given. */
  readonly warnings?: readonly RunWarning[] | undefined;
}

const POLL_MS = 150;
/** How often to look for what leaves no trace in the journal: a runner's death, a timer's end, an expiry, a rerun, a warning. */
const RECHECK_MS = 1000;
const MOST_MARKS = 2000;

/** Gives a function that says what is new in each view. */
function viewDiffer(): (view: RunView) => Pick<RunChange, "view" | "nodes"> {
  const shown = new Map<string, string>();
  const isNew = (key: string, value: unknown): boolean => {
    const [before, now] = [shown.get(key), JSON.stringify(value)];
    shown.set(key, now);
    return before !== now;
  };
  return ({ nodes = {}, ...view }) => ({
    view: isNew("", view) ? view : undefined,
    nodes: Object.entries(nodes as Record<string, NodeView>)
      .map(([id, { status, item, reason, tries, timeMs, origin }]): NodeState => {
        const isCutOff = status === "running" && view.status === "interrupted";
        return { id, status: isCutOff ? "interrupted" : status, item, reason, tries, timeMs, origin };
      })
      .filter((node) => isNew(node.id, node)),
  });
}

export const watchRun = defineOperation({
  name: "watchRun",
  description: "A run, its nodes and its steps, and then what changes, across stops and resumes, until aborted.",
  input: z.strictObject({ id: runIdSchema, after: z.number().int().min(0).optional() }),
  runField: "id",
  command: false,
  async *stream({ id, after = 0 }, context: SessionContext): AsyncGenerator<RunChange> {
    const { runtime, signal } = context;
    const { project } = runtime.host;
    const endingsIn = endingReader(runtime.host, await runtime.state(id));
    const differ = viewDiffer();
    let seen: { stamp: string; at: number; view: RunView } | undefined;
    let from: EventOptions["from"];
    let seq = after;
    let warned = "[]";
    let resumedAt = 0;
    for await (const now of ticks(POLL_MS, signal)) {
      // Stamped before reading, so that whatever is appended meanwhile brings another round.
      const stamp = journalStamp(project, id);
      const grew = seen?.stamp !== stamp;
      if (seen && !grew && now - seen.at < RECHECK_MS) continue;
      const view = !seen || grew || changesUnrecorded(seen.view) ? await runtime.status(id) : seen.view;
      seen = { stamp, at: now, view };
      const fresh = differ(await currentView(context, view));
      if (fresh.view || fresh.nodes.length > 0) yield { seq, ...fresh, marks: [] };
      const warnings = await readWarnings(project, id);
      if (JSON.stringify(warnings) !== warned) yield { seq, nodes: [], marks: [], warnings };
      warned = JSON.stringify(warnings);
      if (!grew) continue;
      const before = seq;
      let marks: StepMark[] = [];
      for await (const { event, ...entry } of runtime.events(id, { from, signal })) {
        from = entry.cursor;
        const endings = endingsIn(event);
        if (event.type === "run.resumed") resumedAt = event.at;
        if (entry.seq <= after) continue;
        if (marks.length >= MOST_MARKS) {
          yield { seq, nodes: [], marks };
          marks = [];
        }
        seq = entry.seq;
        if (isRunEvent(event) && event.type === "step.started") {
          const { at, step, attempt, label } = event;
          marks.push({ type: "started", seq, at, step, attempt, label });
        }
        for (const { started, finished, isCorrection, summary } of endings) {
          const { at, step, attempt } = finished;
          const usage = isCorrection ? undefined : finished.usage;
          const resumed = (started.at < resumedAt && resumedAt <= at) || undefined;
          const { status } = (await summary()) ?? {};
          if (status) marks.push({ type: "finished", seq, at, step, attempt, status, usage, resumed });
        }
      }
      if (seq > before) yield { seq, nodes: [], marks };
    }
  },
});
