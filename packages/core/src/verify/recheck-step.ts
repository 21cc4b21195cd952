import { z } from "zod";
import type { Attempt, StepType } from "../contracts/step-type.js";
import { type Verified, verifiedSchema } from "../contracts/verified.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";
import { type Objection, objectionSchema, recheck, summarizeObjection } from "./recheck.js";
import { nameOf, staleIn } from "./verified.js";

const inputSchema = z.object({
  verified: z.array(verifiedSchema),
  /** The trees on which earlier attempts found a failure. */
  failedOn: z.array(z.string()),
  /** Default: where the run works. */
  root: z.string().optional(),
});
type Input = z.infer<typeof inputSchema>;

const resultSchema = z.object({
  /** The files as the checks left them. */
  tree: z.string(),
  objection: objectionSchema.optional(),
});
type Result = z.infer<typeof resultSchema>;

async function run({ verified, failedOn, ...place }: Input, attempt: Attempt): Promise<Result> {
  const { host } = attempt;
  const { root = attempt.root } = place;
  const snapshots = attempt.snapshots(root);
  const look = (key: string): Promise<string> =>
    attempt.once(key, z.string(), async () => (await inWorkspaceTurn(snapshots.root, () => snapshots.take())).tree);
  let tree = await look("tree");
  const due = new Set<Verified>();
  // A change while they ran may be a person's, so they run once more. What changes then is taken for their own output.
  for (const round of [1, 2]) {
    const stale = await staleIn(snapshots, verified, tree);
    let objection: Objection | undefined;
    for (const [index, work] of stale.entries()) {
      const place = {
        part: `${round}-${index + 1}`,
        root,
        tree,
        before: work.tree,
        hasFailed: failedOn.includes(tree),
      };
      ({ objection } = await recheck(attempt, work, place));
      objection &&= { ...objection, message: `${nameOf(work)}: ${objection.message}` };
      if (objection) break;
      due.add(work);
    }
    const before = tree;
    tree = await look(`tree-${round}`);
    if (objection) return { tree, objection };
    if (tree === before) break;
  }
  attempt.recordVerified([...due].map((work) => ({ ...work, root, tree, at: host.clock.now(), merged: undefined })));
  return { tree };
}

/** Runs those checks again whose files have changed since they passed. The first failure ends it. */
export const recheckStep: StepType<Input, Result> = {
  name: "recheck",
  input: inputSchema,
  result: resultSchema,
  run,
  summarize: ({ objection }) => summarizeObjection(objection),
};
