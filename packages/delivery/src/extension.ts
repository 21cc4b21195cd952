import {
  type Command,
  decideApproval,
  type RunExtension,
  type RunOverview,
  type RunState,
  shortCommit,
} from "@dogged/core";
import type { ErrorData } from "@dogged/errors";
import { type DeliveryData, dataSchema } from "./data.js";
import { driveDelivery } from "./drive.js";
import { type DeliveryOptions, OPTION_FIELDS, optionsSchema } from "./options.js";
import { prepareDelivery, resumeDelivery } from "./terms.js";

/** The `delivery` field of a run's view. */
export interface DeliveryView {
  readonly branch: string;
  readonly commit: string;
  /** False if no check has passed on the work. */
  readonly verified: boolean;
  /** The remote that has the commit. */
  readonly pushedTo?: string | undefined;
  readonly pullRequest?: string | undefined;
  readonly rounds?: number | undefined;
}

function viewsOf({ branches, destination, committed, rounds }: DeliveryData): DeliveryView[] {
  return branches.map(({ name, commit, pushed, pullRequest }) => ({
    ...{ branch: name, commit, verified: committed?.verified ?? true, pullRequest: pullRequest?.url },
    pushedTo: pushed.includes(commit) ? destination?.remote : undefined,
    rounds: rounds || undefined,
  }));
}

/** While a kind still makes commits, its own view is the newer one. */
function view(data: DeliveryData, { outcome, worked }: Readonly<RunState>): Record<string, unknown> {
  const all = viewsOf(data);
  const isCurrent = worked || (outcome && outcome.status !== "paused");
  const delivery = isCurrent ? all.find(({ branch }) => branch === data.plan.name) : undefined;
  return {
    concerns: data.concerns,
    ...(delivery && { delivery }),
    // A person asked for the branch with `ship`, after the run had succeeded.
    ...(data.shipped && { shipped: true }),
    ...(all.length > Number(Boolean(delivery)) && { deliveries: all }),
  };
}

function overview(data: DeliveryData, { outcome }: Readonly<RunState>): Partial<RunOverview> {
  const { plan, branches, ownCommits, stopped } = data;
  const commit = branches.find(({ name }) => name === plan.name)?.commit;
  const { question, approval } = (outcome && stopped) || {};
  const urls = branches.flatMap(({ name, pullRequest }) =>
    pullRequest ? [branches.length > 1 ? `${name} ${pullRequest.url}` : pullRequest.url] : [],
  );
  const links = branches.flatMap(({ pullRequest }) => pullRequest?.url ?? []);
  return {
    questions: question === undefined ? [] : [{ body: question }],
    approvals: approval ? [{ ...approval, node: "concerns" }] : [],
    facts: [
      {
        name: "branch",
        text: ownCommits
          ? undefined
          : `${plan.name}${commit ? ` at ${shortCommit(commit)}` : ", which has none of the work yet"}`,
        isResult: commit !== undefined,
      },
      { name: "pull request", text: urls.join("\n"), isResult: true, links },
    ],
  };
}

/** A person's answer goes to the goal that has stopped while it mended the work. */
function command(
  { stopped }: DeliveryData,
  given: Command,
  { id, outcome, updatedAt }: Readonly<RunState>,
): { patch: Pick<DeliveryData, "stopped">; wake: boolean } | { refused: ErrorData } | undefined {
  if (!stopped || !outcome) return undefined;
  const asked = stopped.approval && ({ ...stopped.approval, node: "concerns", status: "pending" } as const);
  const decision = asked && decideApproval([asked], given, { runId: id, now: updatedAt });
  if (decision && "refused" in decision) return decision;
  if (!decision && !(given.type === "send" && typeof given.text === "string" && given.text.trim())) return undefined;
  return { patch: { stopped: { step: stopped.step, told: [...stopped.told, given] } }, wake: true };
}

export const deliveryExtension: RunExtension<DeliveryOptions, DeliveryData> = {
  name: "delivery",
  options: optionsSchema,
  fields: OPTION_FIELDS,
  data: dataSchema,
  prepare: prepareDelivery,
  resume: resumeDelivery,
  drive: driveDelivery,
  withholds: ({ withheld }) => withheld,
  ...{ command, view, overview },
};
