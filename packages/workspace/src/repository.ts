import {
  type Environment,
  type GitOptions,
  type GitResult,
  MAY_SAY_NO,
  runGit,
  withoutRepositoryVariables,
} from "./git.js";

/** A checkout in which git runs as it does for the user: with their settings, identity and filters, but no hook. */
export interface Checkout {
  readonly root: string;
  /** Throws `git-failed` with what git said. */
  run(args: readonly string[], options?: GitOptions): Promise<GitResult>;
  /** What git printed, without the last newline. */
  text(args: readonly string[], options?: GitOptions): Promise<string>;
  /** The same, or `undefined` if git says no by exiting with 1. */
  ask(args: readonly string[]): Promise<string | undefined>;
}

/** `env` is the user's environment. It starts nothing until a method is called. */
export function openCheckout(root: string, env: Environment = process.env): Checkout {
  const usable = { ...withoutRepositoryVariables(env), GIT_TERMINAL_PROMPT: "0" };
  const run: Checkout["run"] = (args, options = {}) => runGit(root, [...args], usable, options);
  const textOf = ({ output }: GitResult): string => output.toString().replace(/\n$/, "");
  return {
    root,
    run,
    text: async (args, options) => textOf(await run(args, options)),
    async ask(args): Promise<string | undefined> {
      const result = await run(args, MAY_SAY_NO);
      return result.code === 0 ? textOf(result) : undefined;
    },
  };
}

/** `undefined` if `ref` names no commit. */
export function commitAt(checkout: Checkout, ref: string): Promise<string | undefined> {
  return checkout.ask(["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`]);
}

/** A commit is its own ancestor. */
export async function isAncestor(checkout: Checkout, earlier: string, later: string): Promise<boolean> {
  return earlier === later || (await checkout.ask(["merge-base", "--is-ancestor", earlier, later])) !== undefined;
}
