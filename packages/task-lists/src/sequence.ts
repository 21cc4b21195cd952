import type { ListedTask } from "./schema.js";

/** Two neighbouring steps are joined pair by pair while that takes at most this many dependencies for each task. */
const NEEDS_PER_TASK = 32;

interface SequenceOptions {
  readonly parallel: ReadonlySet<string>;
  readonly count: (needs: number, line: number) => void;
  readonly warn: (line: number, what: string) => void;
}

/** A step is one task, or neighbours in one section that may all run side by side. */
function stepsOf(tasks: readonly ListedTask[], parallel: ReadonlySet<string>): ListedTask[][] {
  const steps: ListedTask[][] = [];
  for (const task of tasks) {
    const step = steps.at(-1);
    const first = step?.[0];
    const together = first && parallel.has(first.id) && parallel.has(task.id);
    if (together && first.section.join("\n") === task.section.join("\n")) step.push(task);
    else steps.push([task]);
  }
  return steps;
}

/** Makes each task need the step before its own. Earlier steps follow from that, so they are not named. */
export function addSequence(tasks: readonly ListedTask[], { parallel, count, warn }: SequenceOptions): void {
  let previous: string[] = [];
  // A task that was ticked ahead of its turn must not release those after it.
  let lastOpen: string[] = [];
  const add = (step: readonly ListedTask[]): void => {
    for (const task of step) {
      task.needs = [...new Set([...task.needs, ...previous, ...(task.state === "open" ? lastOpen : [])])];
      count(task.needs.length, task.line);
    }
    const required = step.filter(({ optional, state }) => !optional && state !== "skipped");
    const open = required.filter(({ state }) => state === "open");
    if (required.length > 0) previous = required.map(({ id }) => id);
    if (open.length > 0) lastOpen = open.map(({ id }) => id);
  };
  for (const step of stepsOf(tasks, parallel)) {
    const [first, ...rest] = step;
    if (first && previous.length * step.length > NEEDS_PER_TASK * (previous.length + step.length)) {
      warn(
        first.line,
        `${step.length} parallel tasks follow ${previous.length}, so ${first.id} runs alone between them.`,
      );
      add([first]);
      add(rest);
    } else add(step);
  }
}
