import { counted, defineOperation, type Line, listed, oneLine, planBranch, styled } from "@dogged/core";
import { DoggedError, isDoggedError } from "@dogged/errors";
import { doneEarlier } from "./list/history.js";
import { nameOf, readList, sourceOf } from "./list/source.js";
import { baseOf, branchName, termsOf, uncheckedIn } from "./prepare.js";
import { requestSchema, type Task } from "./request.js";
import { startingOrder } from "./run/schedule.js";

export interface PreviewedTask extends Pick<Task, "id" | "title" | "text" | "needs" | "checks" | "criteria" | "line"> {
  readonly status: "pending" | "done" | "skipped";
  readonly commit?: string | undefined;
}

/** A list as it was understood. */
export interface BacklogPreview {
  readonly list: string;
  readonly format: string;
  readonly branch: string;
  /** The project's, which every task must pass beside its own. */
  readonly checks: readonly string[];
  readonly tasks: readonly PreviewedTask[];
  /** The open tasks, as they would start one at a time. */
  readonly order: readonly string[];
  readonly warnings: readonly string[];
}

const LONGEST_LINE = 160;

function render({ list, format, branch, checks, tasks, order, warnings }: BacklogPreview): Line[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const open = order.flatMap((id) => byId.get(id) ?? []);
  const others = (status: string): Line[] => {
    const ids = tasks.flatMap((task) => (task.status === status ? [task.id] : []));
    return ids.length > 0 ? [[styled("dim", `${status}: ${listed(ids, 30)}`)]] : [];
  };
  return [
    ...open.flatMap(({ id, title, needs, checks: own, criteria }, at): Line[] => [
      [`${at + 1}. `, styled("bold", id), ` ${oneLine(title, LONGEST_LINE)}`],
      ...[
        ...(needs.length > 0 ? [`needs: ${listed(needs, 12)}`] : []),
        ...own.map((check) => `check: ${check}`),
        ...criteria.map((criterion) => `done when: ${oneLine(criterion, LONGEST_LINE)}`),
      ].map((text) => [styled("dim", `     ${text}`)]),
    ]),
    ...others("done"),
    ...others("skipped"),
    "",
    ...checks.map((check) => `Every task must pass: ${check}`),
    ...warnings.map((warning) => `warning: ${warning}`),
    `${list} (${format}) has ${counted(open.length, "open task")} of ${tasks.length}, for the branch ${branch}. Nothing was run.`,
  ];
}

export const previewBacklog = defineOperation({
  name: "previewBacklog",
  description: "Show a task list as it is understood: its tasks, their order and their checks. Nothing is run.",
  input: requestSchema.pick({
    file: true,
    tag: true,
    issues: true,
    plan: true,
    source: true,
    branch: true,
    base: true,
    prPerTask: true,
    checks: true,
    hiddenChecks: true,
  }),
  fields: { checks: { shell: true }, hiddenChecks: { shell: true } },
  readOnly: true,
  needsConfig: true,
  command: false,
  async run(request, { runtime: { host }, cwd }): Promise<BacklogPreview> {
    const source = sourceOf(request, cwd, host);
    if (source.type === "plan") {
      throw new DoggedError("invalid-input", "There is no list to show before a planner has written it.", {
        hint: "Leave out --dry-run. The plan waits for your approval before any task starts.",
      });
    }
    const list = await readList(source, host);
    const terms = termsOf(request, host);
    const branch = branchName(request, source, list, host);
    const warnings = [...list.warnings];
    const unchecked = uncheckedIn(list, terms, host);
    if (unchecked.length > 0) warnings.push(`No check judges ${listed(unchecked)}. Give the project one with --check.`);
    const plan = await planBranch(host, branch, baseOf(request, host)).catch((error: unknown) => {
      if (!isDoggedError(error)) throw error;
      warnings.push(`It could not start now. ${error.message}`);
    });
    const earlier = new Map(plan ? await doneEarlier(host, source, list.tasks, plan, request.prPerTask === true) : []);
    const tasks = list.tasks.map(({ id, title, text, needs, checks, criteria, line, state }): PreviewedTask => {
      const status = earlier.has(id) ? "done" : state === "open" ? "pending" : state;
      return { id, title, status, needs, checks, criteria, text, line, commit: earlier.get(id) };
    });
    return {
      list: nameOf(source),
      format: list.format,
      branch,
      checks: terms.checks ?? [],
      tasks,
      order: startingOrder(list.tasks, earlier),
      warnings,
    };
  },
  render,
});
