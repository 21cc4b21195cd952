import { hasCode } from "@dogged/errors";
import { z } from "zod";
import { type Client, latestOf, textSchema } from "../common.js";
import { logTail, unlessOffered } from "../http/api.js";
import type { CallOptions, Forge, ForgeCheck } from "../types.js";

const statusSchema = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: textSchema,
  target_url: textSchema,
});

const linkedSchema = z.array(z.object({ id: z.number(), html_url: z.string() }));
const runPage = z.object({ workflow_runs: linkedSchema }).transform((page) => page.workflow_runs);
const jobPage = z.object({ jobs: linkedSchema }).transform((page) => page.jobs);

const OWNERS_ONLY = "The job's log was not read: Gitea lists its runs only to the repository's owners.";

function stateOf(status: string): ForgeCheck["state"] {
  if (status === "pending") return "pending";
  return ["success", "warning", "skipped"].includes(status) ? "passed" : "failed";
}

export function checks({ api, repo }: Client, web: string): Pick<Forge, "checks" | "checkLog"> {
  /** A status of Gitea Actions names its job only by the job's page, which the API's lists also give. */
  async function jobLog({ id, url = "" }: ForgeCheck, call?: CallOptions): Promise<string | undefined> {
    const [jobPath, runPath] = /(\/actions\/runs\/\d+)\/jobs\/\d+$/.exec(url) ?? [];
    const commit = /^status-(\w+)-\d+$/.exec(id)?.[1];
    if (!jobPath || !runPath || !commit) return undefined;
    const runs = await api.list(`${repo}/actions/runs`, { head_sha: commit }, runPage, call);
    const run = runs.find(({ html_url }) => html_url.endsWith(runPath));
    const jobs = run && (await api.list(`${repo}/actions/runs/${run.id}/jobs`, {}, jobPage, call));
    const job = jobs?.find(({ html_url }) => html_url.endsWith(jobPath));
    return job && api.log(`${repo}/actions/jobs/${job.id}/logs`, call);
  }

  return {
    async checks(commit, call): Promise<ForgeCheck[]> {
      const path = `${repo}/commits/${encodeURIComponent(commit)}/statuses`;
      // The default order is by the second, which lets statuses change places between two pages.
      const statuses = await api.list(path, { sort: "highestindex" }, z.array(statusSchema), call);
      return latestOf(statuses, ({ context }) => context).map(({ id, context, status, description, target_url }) => ({
        // Gitea numbers the statuses of each commit from 1.
        id: `status-${commit}-${id}`,
        name: context,
        state: stateOf(status),
        ...(description && { summary: description }),
        ...(target_url && { url: target_url.startsWith("/") ? new URL(web).origin + target_url : target_url }),
      }));
    },
    async checkLog(check, call): Promise<string | undefined> {
      const log = await jobLog(check, call).catch((error: unknown) =>
        hasCode(error, "forge-refused")
          ? `${check.summary ?? ""}

${OWNERS_ONLY}`.trim()
          : unlessOffered(error),
      );
      return log ?? logTail(check.summary ?? "");
    },
  };
}
