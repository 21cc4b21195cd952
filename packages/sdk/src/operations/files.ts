import {
  type Application,
  assertNoFollowUp,
  changeLines,
  defineOperation,
  type Line,
  PROGRAM,
  readSnapshots,
  runIdSchema,
  type Style,
  shownPatch,
  styled,
} from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import type { Change, TreePair } from "@dogged/workspace";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { handlingOf, wholeChange } from "../overrides.js";
import { treesToApprove } from "../views/approval.js";

const group = "Review the work";
const stepSchema = z
  .string()
  .min(1)
  .describe("A turn's number, a node or a call, `start`, or an earlier rewind such as rewind-1");

export interface Diff {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly changes: Change[];
  readonly patch: string;
  /** Secrets are masked in the patch, or files are left out of it. It says so, and cannot be applied. */
  readonly masked: boolean;
}

function styleOfPatchLine(line: string): Style | undefined {
  if (/^(diff |index |--- |\+\+\+ )/.test(line)) return "bold";
  return ({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)];
}

interface DiffRequest {
  readonly id: string;
  readonly step?: string | undefined;
  readonly approval?: string | undefined;
  readonly all?: boolean | undefined;
}

async function treesToCompare(context: SessionContext, request: DiffRequest): Promise<TreePair | undefined> {
  const { runtime } = context;
  const { id, step, approval, all } = request;
  if (step && (approval || all)) {
    const [what, flag] = approval ? ["An approval", `--approval ${approval}`] : ["The whole change", "--all"];
    throw new DoggedError("invalid-input", `${what} covers all steps, so no step can be given with it.`, {
      hint: `${PROGRAM} diff ${id} ${flag}`,
    });
  }
  if (approval) return treesToApprove(runtime, id, approval);
  if (all) return wholeChange(context, id);
  const { follows } = await runtime.status(id);
  if (follows && !step)
    runtime.host.warn(
      `This leaves out the work of ${follows}. For all that would be shipped: ${PROGRAM} diff ${id} --all`,
    );
  return (await handlingOf(context, id)).changes(runtime, id, step);
}

export const diff = defineOperation({
  name: "diff",
  description: "What a run changed, in all or in one step.",
  input: z.strictObject({
    id: runIdSchema,
    step: stepSchema.optional(),
    approval: z.string().min(1).optional().describe("All that this node's approval covers, edits by hand included"),
    all: z.boolean().optional().describe("For a rerun or a follow-up, also what the runs before it changed"),
    stat: z.boolean().optional().describe("Only name the files"),
    raw: z.boolean().optional().describe("The exact bytes, with no secret masked, for git apply"),
  }),
  runField: "id",
  readOnly: true,
  callers: ["person", "step", "page"],
  pageFields: ["id", "step"],
  fields: { approval: { flag: "--approval <node>" } },
  command: {
    group,
    rank: 1,
    args: ["id", "step"],
    examples: ["diff last", "diff last 3 --stat", "diff last --raw | git apply"],
  },
  isExact: ({ raw, stat }) => raw === true && !stat,
  async run({ id, raw, stat, ...chosen }, context: SessionContext): Promise<Diff> {
    const { runtime, output } = context;
    const { host } = runtime;
    const pair = await treesToCompare(context, { id, ...chosen });
    if (!pair) return { from: undefined, to: undefined, changes: [], patch: "", masked: false };
    const { before: from, after: to } = pair;
    const snapshots = await readSnapshots(host, id);
    const changes = await snapshots.diff(from, to);
    if (!raw || stat) return { from, to, changes, ...(await shownPatch(snapshots, pair, host.redact)) };
    const paths = changes.map(({ path }) => path);
    const large = new Set([...(await snapshots.unstored(from, paths)), ...(await snapshots.unstored(to, paths))]);
    if (large.size > 0)
      host.warn(`The patch lacks these files, which are too large to store: ${[...large].join(", ")}.`);
    if (output) await snapshots.writePatch(from, to, output);
    return { from, to, changes, patch: output ? "" : await snapshots.patch(from, to), masked: false };
  },
  render: ({ changes, patch }, { stat }) =>
    stat || !patch ? changeLines(changes) : patch.split("\n").map((line) => [styled(styleOfPatchLine(line), line)]),
});

export const rewind = defineOperation({
  name: "rewind",
  description: "Put the files back as they were after a step. It can be undone.",
  input: z.strictObject({ id: runIdSchema, step: stepSchema }),
  runField: "id",
  callers: ["person", "step"],
  command: { group, args: ["id", "step"], examples: ["rewind last 2", "rewind last start"] },
  async run({ id, step }, context: SessionContext) {
    const { runtime, signal } = context;
    return { id, ...(await (await handlingOf(context, id)).rewind(runtime, id, step, { signal })) };
  },
  render: ({ id, changes, undo }) => [...changeLines(changes), `To undo this: ${PROGRAM} rewind ${id} ${undo}`],
});

function applicationLines(application: Application & { id: string }): Line[] {
  const { id, applied, conflicts, worktree, refused } = application;
  if (refused !== undefined) {
    return [
      ...(applied.length > 0 ? changeLines(applied) : []),
      ...refused.split("\n"),
      [styled("red", "Not applied."), ` The work stays in ${worktree}`],
      `Mend the files there or in the workspace, then: ${PROGRAM} apply ${id}`,
      `To apply it all the same: ${PROGRAM} apply ${id} --force`,
    ];
  }
  if (conflicts.length === 0)
    return [...changeLines(applied), ...(worktree ? [`The worktree stays at ${worktree}`] : [])];
  return [
    ...changeLines(applied),
    ...conflicts.map(({ path, theirsAt }) => [
      styled("red", "conflict"),
      ` ${path}: the run ${theirsAt ? `has ${theirsAt}` : "deleted it"}`,
    ]),
    `Your side of each conflict is untouched. Merge each file by hand, then: ${PROGRAM} apply ${id}`,
    `To keep yours as they are: ${PROGRAM} apply ${id} --keep`,
  ];
}

export const apply = defineOperation({
  name: "apply",
  description:
    "Merge a run's worktree into the workspace, if its checks pass on the result. A conflict keeps both sides.",
  input: z.strictObject({
    id: runIdSchema,
    keep: z.boolean().optional().describe("Settle the conflicts of the last apply: your files stay as they are"),
    force: z.boolean().optional().describe("Merge without running the checks on the merged files"),
  }),
  runField: "id",
  callers: ["person", "step", "page"],
  command: { group, rank: 3, examples: ["apply last"], onInterrupt: "abort" },
  async run({ id, keep, force }, context: SessionContext) {
    const { runtime, signal } = context;
    await assertNoFollowUp(runtime.host, id, "apply");
    return { id, ...(await (await handlingOf(context, id)).apply(runtime, id, { keep, force, signal })) };
  },
  render: applicationLines,
  exitCode: ({ conflicts, refused }) => (conflicts.length > 0 || refused !== undefined ? 3 : 0),
});
