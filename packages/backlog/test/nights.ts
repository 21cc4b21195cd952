import { backlogTaskSchema } from "../src/request.js";
import { decideCommand } from "../src/run/commands.js";
import { initial, reduce } from "../src/run/fold.js";
import { nextTask } from "../src/run/schedule.js";
import { findEntry } from "../src/run/state.js";

export const task = (id: string, more: object = {}) => backlogTaskSchema.parse({ id, title: `Make ${id}`, ...more });
export const tests = (id: string, more: object = {}) => task(id, { expectsFailingTests: true, ...more });

/** A backlog's state, and the events that its runner would record. */
export function nightOf(...tasks: ReturnType<typeof task>[]) {
  const source = { type: "file", file: "/p/tasks.md", path: "tasks.md" };
  const branch = { name: "b", start: "base", baseCommit: "base" };
  const data = initial({ source, branch, title: "List", tasks, earlier: [], prPerTask: false, parallel: 1, terms: {} });
  const state = { id: "r", data, open: {}, outcome: undefined };
  const record = (event: object) => reduce(data, event, 0);
  const entry = (id: string) => findEntry(data, id);
  const carried = (id: string) => entry(id).start.carries.filter((other) => entry(other).status === "held");
  return {
    ...{ data, state, record, entry },
    statuses: () => data.entries.map(({ task, status }) => `${task.id} ${status}`).join(", "),
    /** Starts the next task, and gives its id with the terms of its try. */
    start() {
      const next = nextTask(data, !data.entries.some(({ status }) => status === "running"));
      if (next) record({ type: "task.started", task: next.entry.task.id, title: "", start: next.start });
      return next && { id: next.entry.task.id, ...next.entry.start };
    },
    land: (id: string) =>
      record({ type: "task.landed", task: id, with: carried(id), landing: { commit: `c-${id}` }, concerns: [] }),
    hold(id: string) {
      const held = { commit: `h-${id}`, group: [...entry(id).start.carries, id] };
      record({ type: "task.held", task: id, held, concerns: [] });
    },
    park: (id: string, stop: object = {}) =>
      record({ type: "task.parked", task: id, stop: { reason: "failed", message: "It failed.", ...stop } }),
    relist: (...now: ReturnType<typeof task>[]) =>
      record({ type: "backlog.listed", order: now.map(({ id }) => id), changed: now }),
    /** Gives the code of a refusal. */
    command(type: string, node?: string, more: object = {}) {
      const decision = decideCommand(state, { type, node, ...more }, 0);
      for (const event of decision.events ?? []) record(event);
      return decision.refused?.code;
    },
  };
}
