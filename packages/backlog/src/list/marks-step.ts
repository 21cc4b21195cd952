import { type Host, outsideStep } from "@dogged/core";
import { hasCode, isDoggedError } from "@dogged/errors";
import { z } from "zod";
import { listOptions } from "./source.js";

const inputSchema = z.object({
  directory: z.string(),
  /** The snapshot whose list counts, and the list's place in it. */
  start: z.string(),
  path: z.string(),
  tag: z.string().optional(),
  tick: z.array(z.object({ id: z.string(), title: z.string() })),
});
type Input = z.infer<typeof inputSchema>;

interface Marked {
  readonly bytes: Uint8Array;
  readonly putBack: boolean;
}

/** `undefined` for bytes that are no list. */
function unlessRefused<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (isDoggedError(error) && !hasCode(error, "internal-error")) return undefined;
    throw error;
  }
}

/** `undefined` if the branch's file is no list. A task that it does not hold, as it is not committed yet, is not ticked. */
async function marked(
  { path, tag, tick }: Input,
  host: Host,
  before: Buffer,
  now: Buffer | undefined,
): Promise<Marked | undefined> {
  const { markTask, readTaskList, restoreMarks } = await import("@dogged/task-lists");
  const options = listOptions(host, path, tag);
  const listed = unlessRefused(() => readTaskList(before, options).tasks);
  if (!listed) return undefined;
  const termsOf = (tasks: typeof listed): string =>
    JSON.stringify(
      tasks.map(({ id, title, checks, needs, state, criteria }) => [id, title, checks, needs, state, criteria]),
    );
  const edited = now?.equals(before)
    ? before
    : unlessRefused(() => {
        const restored = now && restoreMarks(before, now, options);
        return restored && termsOf(readTaskList(restored, options).tasks) === termsOf(listed) ? restored : undefined;
      });
  const known = tick.filter(({ id, title }) => listed.some((task) => task.id === id && task.title === title));
  return {
    bytes: known.reduce((bytes, { id }) => markTask(bytes, id, true, options), edited ?? before),
    putBack: !edited,
  };
}

/**
 * Gives the list in a worktree the marks that it began with, and then ticks some tasks. An agent's other edits of the file
 * stay, unless they change a task: then the whole file is `putBack`.
 */
export const marksStep = outsideStep({
  name: "backlog-marks",
  input: inputSchema,
  value: z.object({ putBack: z.boolean() }),
  async run(input, attempt): Promise<{ putBack: boolean }> {
    const { start, path } = input;
    const snapshots = attempt.snapshots(input.directory);
    const before = await snapshots.read(start, path);
    if (!before) return { putBack: false };
    const found = await attempt.once("found", z.string(), async () => (await snapshots.take()).tree);
    const now = await snapshots.read(found, path);
    const { bytes, putBack = false } = (await marked(input, attempt.host, before, now)) ?? {};
    await attempt.assertOwner();
    if (putBack) await snapshots.restore(start, { paths: [path] });
    if (bytes && (putBack || !now?.equals(bytes))) await snapshots.write(path, bytes);
    return { putBack };
  },
});
