import { checkAmount, checkCeiling, checkLimit } from "./check.js";

export interface CoalesceOptions<Task> {
  /** Tasks with the same key may share a batch; one with `undefined` stays alone. */
  readonly key: (task: Task) => string | undefined;
  readonly bytes: (task: Task) => number;
  /** Default: 5. */
  readonly maxCount?: number | undefined;
  /** Default: 100,000. A task above it stays alone. */
  readonly maxBytes?: number | undefined;
}

/** Puts every task in exactly one batch. Batches come in the order of their first tasks, and keep the tasks' order. */
export function coalesce<Task>(tasks: Iterable<Task>, options: CoalesceOptions<Task>): Task[][] {
  const { maxCount = 5, maxBytes = 100_000 } = options;
  checkLimit("maxCount", maxCount);
  checkCeiling("maxBytes", maxBytes);
  const batches: Task[][] = [];
  const filling = new Map<string, { readonly tasks: Task[]; bytes: number }>();
  for (const task of tasks) {
    const key = options.key(task);
    if (key === undefined) {
      batches.push([task]);
      continue;
    }
    const bytes = options.bytes(task);
    checkAmount("the result of bytes", bytes);
    const batch = filling.get(key);
    if (batch && batch.tasks.length < maxCount && batch.bytes + bytes <= maxBytes) {
      batch.tasks.push(task);
      batch.bytes += bytes;
    } else {
      const started = [task];
      batches.push(started);
      if (bytes <= maxBytes) filling.set(key, { tasks: started, bytes });
    }
  }
  return batches;
}
