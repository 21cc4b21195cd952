import { constants, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { DoggedError } from "@dogged/errors";
import { shellWord } from "@dogged/shell-commands";
import { type Checkout, commitAt, detachAt, isAncestor, makeCommit, stageChanges } from "@dogged/workspace";
import { z } from "zod";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Attempt } from "../contracts/step-type.js";
import { describeCommand } from "../step/describe-command.js";
import { fileNameFor } from "../store/paths.js";
import { writeInside } from "../store/write-inside.js";
import { commitHooks, type HookName } from "./hooks.js";
import { outsideStep } from "./outside-step.js";
import { checkoutAt } from "./plan.js";
import { commitWorktreeSchema } from "./worktrees.js";

const inputSchema = z.object({
  worktree: commitWorktreeSchema,
  /** The snapshot to commit. */
  tree: z.string(),
  message: z.string(),
  /** Default: the last of the commits that were made in the worktree, or else the one that it was made from. */
  parents: z.array(z.string()).optional(),
  evenIfEmpty: z.boolean().optional(),
  /** The pre-commit hook has passed, and these are the files that it left. */
  afterHook: z.boolean().optional(),
});
export type CommitInput = z.infer<typeof inputSchema>;

const valueSchema = z.object({
  /** The parent, if there was nothing to commit. */
  commit: z.string().optional(),
  /** What a hook said as it failed. */
  refused: z.object({ hook: z.string(), said: z.string() }).optional(),
  /** The files are no longer those of `tree`, so nothing was committed. */
  changed: z.enum(["before-hooks", "by-hooks"]).optional(),
});
type Committed = z.infer<typeof valueSchema>;

const stagedSchema = z.object({ gitTree: z.string(), parents: z.array(z.string()), isEmpty: z.boolean() }).nullable();

async function parentOf(checkout: Checkout, start: string): Promise<string> {
  const head = await commitAt(checkout, "HEAD");
  return head && (await isAncestor(checkout, start, head)) ? head : start;
}

/** `null` if the files are not those of the snapshot, before or after git has read them. */
async function stage(input: CommitInput, attempt: Attempt): Promise<z.infer<typeof stagedSchema>> {
  const { worktree, tree } = input;
  const [checkout, snapshots] = [checkoutAt(attempt.host, worktree.directory), attempt.snapshots(worktree.directory)];
  if ((await snapshots.take()).tree !== tree) return null;
  const parents = input.parents ?? [await parentOf(checkout, worktree.commit)];
  const gitTree = await stageChanges(checkout, snapshots, worktree, tree);
  await detachAt(checkout, parents[0] ?? worktree.commit);
  if ((await snapshots.take()).tree !== tree) return null;
  // On top of an agent's commits, an empty one still names the run and the receipt.
  const mayBeEmpty =
    !input.evenIfEmpty && parents.length === 1 && (input.parents ?? [worktree.commit])[0] === parents[0];
  const isEmpty = mayBeEmpty && gitTree === (await checkout.text(["rev-parse", `${parents[0]}^{tree}`]));
  return { gitTree, parents, isEmpty };
}

/** Runs a hook as a call of the step, so that launch wrappers hold it. Gives what it said if it fails. */
async function runHook(
  attempt: Attempt,
  cwd: string,
  file: string | undefined,
  hook: HookName,
  args: string[],
): Promise<string | undefined> {
  if (file === undefined) return undefined;
  const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
  const command = [file, ...args].map(shellWord).join(" ");
  const result = await attempt.command(hook, { command, cwd, timeoutMs, env: { GIT_EDITOR: ":" } });
  if (result.outcome === "exited" && result.exitCode === 0) return undefined;
  const said = `The ${hook} hook ${describeCommand(result)}`;
  if (result.outcome === "exited" || result.outcome === "timeout" || hook === "post-commit") return said;
  throw new DoggedError("hook-not-run", said, { hint: `Check that ${file} can be run.` });
}

async function commit(input: CommitInput, attempt: Attempt): Promise<Committed> {
  const { directory } = input.worktree;
  const checkout = checkoutAt(attempt.host, directory);
  // The artifact folder is one that a confined hook may write to.
  const messageFile = join(attempt.artifacts, `${fileNameFor(attempt.step)}.message`);
  await attempt.assertOwner();
  const staged = await attempt.once("staged", stagedSchema, async () => {
    await writeInside(attempt.artifacts, messageFile, input.message);
    return stage(input, attempt);
  });
  if (!staged || staged.isEmpty) {
    rmSync(messageFile, { force: true });
    return staged ? { commit: staged.parents[0] } : { changed: "before-hooks" };
  }
  const files = await commitHooks(checkoutAt(attempt.host));
  const hook = (name: HookName, ...args: string[]): Promise<string | undefined> =>
    runHook(attempt, directory, files[name], name, args);
  const hooks = [["pre-commit"], ["prepare-commit-msg", messageFile, "message"], ["commit-msg", messageFile]] as const;
  let refused: Committed["refused"];
  for (const [name, ...args] of hooks.slice(input.afterHook ? 1 : 0)) {
    const said = refused ? undefined : await hook(name, ...args);
    if (said !== undefined) refused = { hook: name, said };
  }
  const made = await attempt.once("commit", valueSchema, async (): Promise<Committed> => {
    const isChanged = (await attempt.snapshots(directory).take()).tree !== input.tree;
    if (isChanged || refused) return { refused, changed: isChanged ? "by-hooks" : undefined };
    const written = await readFile(messageFile, { flag: constants.O_RDONLY | constants.O_NOFOLLOW });
    const message = await checkout.text(["stripspace"], { input: written });
    return {
      commit: await makeCommit(checkout, { tree: staged.gitTree, parents: staged.parents, message: `${message}\n` }),
    };
  });
  rmSync(messageFile, { force: true });
  if (!made.commit) return made;
  await detachAt(checkout, made.commit);
  const complaint = await hook("post-commit");
  if (complaint) attempt.host.warn(complaint);
  return made;
}

/** Commits exactly one snapshot of a worktree, with the user's identity, signing and hooks. It moves no branch. */
export const commitStep = outsideStep({ name: "commit", input: inputSchema, value: valueSchema, run: commit });
