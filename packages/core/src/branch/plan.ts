import { DoggedError, hasCode } from "@dogged/errors";
import {
  assertMovable,
  branchTip,
  type Checkout,
  commitAt,
  findWorkspace,
  isAncestor,
  makeCommit,
  openCheckout,
} from "@dogged/workspace";
import type { Host } from "../contracts/host.js";
import type { BranchPlan } from "../contracts/work.js";
import { commitHooks } from "./hooks.js";

/** The user's checkout, or a worktree, for git commands under the user's name. */
export const checkoutAt = ({ env, project }: Host, root: string = project.root): Checkout => openCheckout(root, env);

/** A commit that nothing leads to shows, before anything is spent, that git knows the user and can sign. */
async function assertCanCommit(checkout: Checkout, start: string): Promise<void> {
  try {
    await makeCommit(checkout, { tree: `${start}^{tree}`, parents: [], message: "A trial\n" });
  } catch (cause) {
    if (!hasCode(cause, "git-failed") || !(cause instanceof Error)) throw cause;
    const said = cause.message.split("\n").findLast((line) => line.trim() !== "");
    throw new DoggedError("cannot-commit", `Git cannot make a commit here: ${said}`, {
      hint: "Set user.name and user.email with `git config`, and check that your signing key works, if you sign.",
      cause,
    });
  }
}

/** The branch that `ref` stands for, without its remote. */
async function branchNamed(checkout: Checkout, ref: string): Promise<string | undefined> {
  const full = await checkout.ask([
    "rev-parse",
    "--quiet",
    "--verify",
    "--symbolic-full-name",
    "--end-of-options",
    ref,
  ]);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(full ?? "")?.[1];
}

/**
 * Where work for a branch starts: at `base`, unless the branch exists and has commits of its own. It throws a coded
 * error if commits could not be made or the branch not be moved, and changes nothing.
 */
export async function planBranch(host: Host, name: string, base: string = "HEAD"): Promise<BranchPlan> {
  const checkout = checkoutAt(host);
  const { git } = await findWorkspace(checkout.root);
  const baseCommit = git ? await commitAt(checkout, base) : undefined;
  if (!baseCommit && (!git || base === "HEAD")) {
    throw new DoggedError("no-commit", `A branch needs a git repository with a commit, and ${checkout.root} is none.`, {
      hint: 'git init && git add -A && git commit -m "First commit"',
    });
  }
  if (!baseCommit) {
    throw new DoggedError("unknown-commit", `There is no commit ${JSON.stringify(base)} in ${checkout.root}.`, {
      hint: "Give --base a branch, a tag or a commit. Fetch it first if it is only on the remote.",
    });
  }
  await assertMovable(checkout, name);
  await assertCanCommit(checkout, baseCommit);
  if (host.executorAbilities.copiesFiles && Object.keys(await commitHooks(checkout)).length > 0) {
    throw new DoggedError("cannot-commit", "This repository's commit hooks cannot run on other machines.", {
      hint: "Leave out --executor, or run without a branch and commit the work yourself.",
    });
  }
  const found = await branchTip(checkout, name);
  const start = found && !(await isAncestor(checkout, found, baseCommit)) ? found : baseCommit;
  const named = await branchNamed(checkout, base);
  return { name, start, found, baseCommit, base: named === name ? undefined : named };
}
