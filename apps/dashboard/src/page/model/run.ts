import type { GoalView, NodeState, RunChange, RunView, RunWarning } from "@dogged/sdk";

/** A run of any kind. `child` is its rerun. */
export type View = RunView & Partial<Pick<GoalView, "turns">> & { readonly child?: string };

/** One attempt of a step. */
export interface Step {
  readonly step: string;
  readonly attempt: number;
  readonly label: string | undefined;
  readonly startedAt: number;
  readonly endedAt?: number | undefined;
  /** Absent while it is open. */
  readonly status?: string | undefined;
  readonly resumed?: boolean | undefined;
}

/** What a step had spent when it ended. */
export interface Spend {
  readonly at: number;
  readonly step: string;
  readonly tokens: number;
  readonly cost: number;
  readonly estimated?: boolean | undefined;
}

export interface RunData {
  readonly view?: View | undefined;
  readonly nodes: ReadonlyMap<string, NodeState>;
  /** In the order of their starts. */
  readonly steps: ReadonlyMap<string, Step>;
  readonly spends: readonly Spend[];
  readonly warnings: readonly RunWarning[];
}

export type Run = RunData & { readonly view: View };

export const NO_RUN: RunData = { nodes: new Map(), steps: new Map(), spends: [], warnings: [] };

/** What did not change keeps its identity. */
export function foldRun(run: RunData, changes: readonly RunChange[]): RunData {
  const view = (changes.findLast((change) => change.view)?.view as View | undefined) ?? run.view;
  const changed = changes.flatMap((change) => change.nodes);
  const nodes = changed.length === 0 ? run.nodes : new Map([...run.nodes, ...changed.map((n) => [n.id, n] as const)]);
  const warnings = changes.findLast((change) => change.warnings)?.warnings ?? run.warnings;
  const marks = changes.flatMap((change) => change.marks);
  if (marks.length === 0) return { ...run, view, nodes, warnings };
  const [steps, spends] = [new Map(run.steps), [...run.spends]];
  for (const mark of marks) {
    const { step, attempt, at } = mark;
    const key = `${attempt} ${step}`;
    const known = steps.get(key) ?? { step, attempt, label: undefined, startedAt: at };
    if (mark.type === "started") {
      steps.set(key, { step, attempt, label: mark.label, startedAt: known.startedAt });
      continue;
    }
    steps.set(key, { ...known, endedAt: at, status: mark.status, ...(mark.resumed && { resumed: true }) });
    const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cost = 0 } = mark.usage ?? {};
    const tokens = input + output + cacheRead + cacheWrite;
    if (tokens > 0 || cost > 0) spends.push({ at, step, tokens, cost, estimated: mark.usage?.estimated });
  }
  return { view, nodes, steps, spends, warnings };
}

/** A step with `~` in its name serves another, or the run: a snapshot, a merge, a node's check. */
export const isChore = (step: string): boolean => /~(?!check$|batch$|goal$|mend-\d+$)/.test(step);

/** The node that a DAG's step works for. */
export const nodeOfStep = (step: string): string => step.replace(/[@~].*/, "");

const titlesOfParts = new WeakMap<object, ReadonlyMap<string, string>>();

/** The item or the task that a step works on. */
function subjectOf(step: string, { nodes, view }: Run): string | undefined {
  const [{ parts }, id] = [view.overview, nodeOfStep(step)];
  if (!parts) return nodes.get(id)?.item;
  if (!titlesOfParts.has(parts)) titlesOfParts.set(parts, new Map(parts.map((part) => [part.id, part.title])));
  return titlesOfParts.get(parts)?.get(id);
}

/** With what it works on or else its label, where that says more than its id. */
export function stepName({ step, label }: Pick<Step, "step"> & Partial<Step>, run: Run): string {
  const subject = subjectOf(step, run);
  if (subject) return `${subject} (${step.replace(/(@1)?~goal$/, "")})`;
  return !label || step.startsWith(label.replaceAll(" ", "-")) ? step : `${label} (${step})`;
}

/** A resume would only bring the same question again. The other tasks of a list can go on without an answer. */
export const needsAnswer = ({ status, reason, overview }: View): boolean =>
  status === "blocked" &&
  overview.questions.length > 0 &&
  !overview.parts &&
  /^(agent-blocked|awaiting-reply)$/.test(reason ?? "");

/** Whether the run's kind, or the core, offers this operation. An approval that is still open needs no `resume`. */
export function offers({ status, overview: { approvals, expired, actions } }: View, action: string): boolean {
  const onlyAsks = status === "awaiting-approval" && approvals.length > 0 && !expired;
  return actions.includes(action) && !(action === "resume" && onlyAsks);
}
