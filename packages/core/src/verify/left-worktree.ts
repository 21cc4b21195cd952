import { isAbsolute } from "node:path";
import { readShell } from "@dogged/shell-commands";
import { clip } from "@dogged/text";
import type { Finding } from "@dogged/verifier/schema";
import { pathWithin } from "../store/project.js";

/** A check that changes into the workspace by its absolute path does not see the work in a worktree. */
export function leftWorktree(checks: readonly string[], root: string, workspace: string): Finding[] {
  const isElsewhere = (path: string): boolean =>
    isAbsolute(path) && pathWithin(workspace, path) !== undefined && pathWithin(root, path) === undefined;
  const leaves = (check: string): boolean =>
    readShell(check).some(
      ({ words: [program = "", ...args] }) => /^(cd|pushd)$/.test(program) && args.some(isElsewhere),
    );
  return checks.filter(leaves).map((check) => ({
    code: "unproven",
    message: `\`${clip(check, 200)}\` changes into the workspace, so it may not see the work in the worktree.`,
  }));
}
