import { existsSync } from "node:fs";
import { checkoutAt, commitWorktreeSchema, outsideStep, pathsBetween, setAside, shortCommit } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { isTestPath } from "@dogged/verifier";
import { branchTip, detachAt, isAncestor } from "@dogged/workspace";
import { z } from "zod";
import { commitsByKey } from "../list/history.js";

const tipSchema = z.object({ tip: z.string(), found: z.string().optional(), arrived: z.array(z.string()) });

/** Where the branch stands, and the keys of the tasks that it has gained `since` a commit. `known` is its last known commit. */
export const tipStep = outsideStep({
  name: "backlog-tip",
  input: z.object({ branch: z.string(), known: z.string(), since: z.string().optional(), hasLanded: z.boolean() }),
  value: tipSchema,
  async run({ branch, known, since, hasLanded }, { host }): Promise<z.infer<typeof tipSchema>> {
    const checkout = checkoutAt(host);
    const found = await branchTip(checkout, branch);
    const isAhead = found !== undefined && (await isAncestor(checkout, known, found));
    if (found !== undefined && !isAhead && (hasLanded || !(await isAncestor(checkout, found, known)))) {
      throw new DoggedError("branch-rewound", `The branch ${branch} no longer has the commit ${shortCommit(known)}.`, {
        hint: `Put it back with \`git branch -f ${branch} ${shortCommit(known)}\`, or cancel this run and start the backlog again.`,
      });
    }
    const tip = isAhead ? found : known;
    return {
      tip,
      found,
      arrived: since && since !== tip ? [...(await commitsByKey(checkout, [tip, `^${since}`])).keys()] : [],
    };
  },
});

/** Those of some commits that no other of them has, in their order. */
export const independentStep = outsideStep({
  name: "backlog-independent",
  input: z.array(z.string()),
  value: z.array(z.string()),
  async run(commits, { host }): Promise<string[]> {
    const kept = (await checkoutAt(host).text(["merge-base", "--independent", ...commits])).split("\n");
    return [...new Set(commits)].filter((commit) => kept.includes(commit));
  },
});

/** Keeps a worktree's work as a commit of no branch. With `ifOnlyTests`, it does not if anything else was changed. */
export const holdStep = outsideStep({
  name: "backlog-hold",
  input: z.object({ worktree: commitWorktreeSchema, has: z.array(z.string()), ifOnlyTests: z.boolean() }),
  value: z.object({ held: z.object({ commit: z.string(), tree: z.string() }).optional() }),
  async run({ worktree, has, ifOnlyTests }, attempt): Promise<{ held?: { commit: string; tree: string } }> {
    const snapshots = attempt.snapshots(worktree.directory);
    const changed = await pathsBetween(snapshots, worktree.tree, (await snapshots.take()).tree);
    if (changed.length === 0 || (ifOnlyTests && !changed.every(isTestPath))) return {};
    await attempt.assertOwner();
    return { held: await setAside(attempt, { worktree, has }) };
  },
});

/** Once held work has landed in a commit, its worktree lets go of the commit that kept it. */
export const releaseStep = outsideStep({
  name: "backlog-release",
  input: z.object({ directory: z.string(), commit: z.string() }),
  value: z.object({}),
  async run({ directory, commit }, attempt): Promise<Record<string, never>> {
    await attempt.assertOwner();
    if (existsSync(directory)) await detachAt(checkoutAt(attempt.host, directory), commit);
    return {};
  },
});
