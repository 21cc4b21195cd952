// A change for the page to show: first its files, then the lines of one file at a time.
import { defineOperation, readSnapshots, runIdSchema, type ShownFile, shownFile, visibleLine } from "@dogged/core";
import type { ChangedFile, TreePair } from "@dogged/workspace";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { handlingOf, wholeChange } from "../overrides.js";
import type { Session } from "../session.js";
import { FOR_PAGE } from "./artifacts.js";

export interface ChangeSummary {
  /** Absent if no step has reported on the files. */
  readonly trees?: TreePair | undefined;
  readonly files: readonly ChangedFile[];
  /** Lines, over all the files. */
  readonly added: number;
  readonly removed: number;
  /** The earlier runs that were removed, so that their changes are missing. */
  readonly lacks?: readonly string[] | undefined;
}

export async function summaryOf({ runtime }: Session, id: string, trees: TreePair | undefined): Promise<ChangeSummary> {
  const files = trees ? await (await readSnapshots(runtime.host, id)).changedFiles(trees.before, trees.after) : [];
  const total = (name: "added" | "removed"): number => files.reduce((sum, { lines }) => sum + (lines?.[name] ?? 0), 0);
  return { trees, files, added: total("added"), removed: total("removed") };
}

const objectId = z.string().regex(/^[0-9a-f]{40}$/, "expected 40 hexadecimal digits");
/** These read any snapshot of the project, which is not for a run's own agents. */
const callers = ["person", "page"] as const;

export const changedFiles = defineOperation({
  name: "changedFiles",
  description: "The files that a run's work has changed, with their line counts. It covers the runs before it too.",
  input: z.strictObject({
    id: runIdSchema,
    step: z.string().min(1).optional().describe("Only what this turn, node, call or task has changed"),
    own: z.boolean().optional().describe("Leave out the runs before it"),
    trees: z
      .strictObject({ before: objectId, after: objectId })
      .optional()
      .describe("Two snapshots to compare instead"),
  }),
  ...{ ...FOR_PAGE, callers },
  async run({ id, step, own, trees: given }, context: SessionContext): Promise<ChangeSummary> {
    const lacks: string[] = [];
    const find = async (): Promise<TreePair | undefined> =>
      step === undefined && !own
        ? wholeChange(context, id, (run) => lacks.push(run))
        : (await handlingOf(context, id)).changes(context.runtime, id, step);
    const summary = await summaryOf(context, id, given ?? (await find()));
    const files = summary.files.map(({ path, movedFrom, ...file }) => ({
      ...{ ...file, path: visibleLine(path) },
      movedFrom: movedFrom && visibleLine(movedFrom),
    }));
    return { ...summary, files, lacks };
  },
});

export const changedLines = defineOperation({
  name: "changedLines",
  description: "The lines of one changed file, given the ids of its contents as `changedFiles` has them.",
  input: z.strictObject({ id: runIdSchema, before: objectId.optional(), after: objectId.optional() }),
  ...{ ...FOR_PAGE, callers },
  async run({ id, before, after }, { runtime: { host } }): Promise<ShownFile> {
    return shownFile(await (await readSnapshots(host, id)).compareContents(before, after), host.redact);
  },
});
