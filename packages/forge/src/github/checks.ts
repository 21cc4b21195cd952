import { z } from "zod";
import { type Client, latestOf, textSchema } from "../common.js";
import { logTail, unlessOffered } from "../http/api.js";
import type { CallOptions, Forge, ForgeCheck } from "../types.js";

const statusSchema = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: textSchema,
  target_url: textSchema,
});

const runSchema = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: textSchema,
  html_url: textSchema,
  output: z.object({ title: textSchema, summary: textSchema, text: textSchema }),
  app: z.object({ slug: textSchema }).nullish(),
  check_suite: z.object({ id: z.number() }).nullish(),
});
type Run = z.infer<typeof runSchema>;

const workflowSchema = z.object({
  id: z.number(),
  check_suite_id: z.number().optional(),
  workflow_id: z.number(),
  event: z.string(),
});

const statusPage = z.object({ statuses: z.array(statusSchema) }).transform((page) => page.statuses);
const runPage = z.object({ check_runs: z.array(runSchema) }).transform((page) => page.check_runs);
const workflowPage = z.object({ workflow_runs: z.array(workflowSchema) }).transform((page) => page.workflow_runs);

const isJob = ({ app }: Run): boolean => app?.slug === "github-actions";

function fromStatus({ id, context, state, description, target_url }: z.infer<typeof statusSchema>): ForgeCheck {
  return {
    id: `status-${id}`,
    name: context,
    state: state === "pending" ? "pending" : state === "success" ? "passed" : "failed",
    ...(description && { summary: description }),
    ...(target_url && { url: target_url }),
  };
}

function fromRun({ id, name, status, conclusion, html_url, output }: Run): ForgeCheck {
  const ended = ["success", "neutral", "skipped"].includes(conclusion) ? "passed" : "failed";
  const summary = output.title || conclusion;
  return {
    id: `run-${id}`,
    name,
    state: status === "completed" ? ended : "pending",
    ...(summary && { summary }),
    ...(html_url && { url: html_url }),
  };
}

export function checks({ api, repo }: Client): Pick<Forge, "checks" | "checkLog"> {
  /** Two jobs of one name are one check only if they are of one workflow, started twice by the same event. */
  async function latestRuns(commit: string, runs: readonly Run[], call?: CallOptions): Promise<Run[]> {
    const jobs = runs.filter(isJob).map(({ name }) => name);
    const workflows =
      new Set(jobs).size < jobs.length
        ? await api.list(`${repo}/actions/runs`, { head_sha: commit }, workflowPage, call).catch(unlessOffered)
        : [];
    const sources = new Map(workflows?.map((run) => [run.check_suite_id, `${run.workflow_id} ${run.event}`]));
    return latestOf(
      runs,
      ({ id, name, check_suite: suite }) => `${suite ? (sources.get(suite.id) ?? suite.id) : id}\n${name}`,
    );
  }

  return {
    async checks(commit, call): Promise<ForgeCheck[]> {
      const path = `${repo}/commits/${encodeURIComponent(commit)}`;
      const statuses = await api.list(`${path}/status`, {}, statusPage, call);
      const runs = await api.list(`${path}/check-runs`, { filter: "latest" }, runPage, call);
      return [...statuses.map(fromStatus), ...(await latestRuns(commit, runs, call)).map(fromRun)];
    },
    async checkLog(check, call): Promise<string | undefined> {
      const id = /^run-(\d+)$/.exec(check.id)?.[1];
      const run = id && (await api.get(`${repo}/check-runs/${id}`, runSchema, call).catch(unlessOffered));
      if (!run) return logTail(check.summary ?? "");
      // A job of Actions has the id of its check run.
      const log = isJob(run) ? await api.log(`${repo}/actions/jobs/${id}/logs`, call) : undefined;
      return log ?? logTail([run.output.title, run.output.summary, run.output.text].filter(Boolean).join("\n\n"));
    },
  };
}
