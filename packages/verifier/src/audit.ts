import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { parseInput } from "@dogged/text";
import { findWorkspace, freezeRules, openSnapshots, sinceCommit, withoutRepositoryVariables } from "@dogged/workspace";
import { z } from "zod";
import { planProtection } from "./protection/index.js";
import { type LocalShellOptions, localShell } from "./run/shell.js";
import { verify } from "./run/verify.js";
import { type CheckResult, checksSchema, type Verdict, verifierOptionsSchema } from "./schema.js";

const globs = z.array(z.string()).optional();

export const auditRequestSchema = z.object({
  checks: checksSchema.min(1).describe("A shell command that must pass"),
  base: z.string().min(1).default("HEAD").describe("The commit or branch from before the change"),
  checkDir: z.string().min(1).optional().describe("Where checks run, relative to the project's root"),
  protect: globs.describe("Reject any change here"),
  allowEdit: globs.describe("Tests and settings that the change may edit or remove"),
  inPlace: z.boolean().optional().describe("Run the checks among the files themselves, if they do not work in a copy"),
  ...verifierOptionsSchema.shape,
});

export interface AuditOptions extends z.input<typeof auditRequestSchema>, Omit<LocalShellOptions, "directory"> {
  /** A folder of the project. Default: the current one. */
  readonly cwd?: string | undefined;
}

export interface Audit extends Verdict {
  /** The commit that the files were compared with, and the paths that differ from it. */
  readonly base: string;
  readonly changed: string[];
  readonly checks: CheckResult[];
}

/** Judges the difference between a commit and the present files. The checks run in copies, so no file is touched. */
export async function audit(options: AuditOptions): Promise<Audit> {
  const { base, checkDir = ".", inPlace, ...asked } = parseInput(auditRequestSchema, options, "Give { checks }.");
  const { root } = await findWorkspace(options.cwd ?? ".");
  const { checks, hiddenChecks, protect = [], allowEdit = [] } = asked;
  const plan = planProtection({ root, checks, hiddenChecks, checkDirectory: checkDir, protect, allowEdit });
  const scratch = await mkdtemp(join(await realpath(tmpdir()), "dogged-audit-"));
  const env = withoutRepositoryVariables(options.env ?? process.env);
  const shell = localShell({ ...options, env, directory: join(scratch, "calls") });
  try {
    const rules = await freezeRules(root, { version: 2 });
    const snapshots = openSnapshots({ root, store: join(scratch, "store"), rules });
    const { commit, ...work } = await sinceCommit(snapshots, base);
    const { verdict, checks: results } = await verify({
      ...{ ...asked, snapshots, shell, scratch, work, tree: work.after, directory: resolve(root, checkDir) },
      ...{ protection: plan.protection, editedTests: "weigh", inCopy: !inPlace },
    });
    options.signal?.throwIfAborted();
    if (!verdict) throw new DoggedError("checks-disturbed", "A check was lost.", { hint: "Run the audit again." });
    const changed = (await snapshots.diff(work.before, work.after)).map(({ path }) => path);
    const concerns = verdict.concerns.filter(({ code }) => changed.length > 0 || code !== "already-green");
    return { ...verdict, concerns, base: commit, changed, checks: results };
  } finally {
    await shell.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
