// What a coordinator and a worker say to each other. Temporal carries only the small parts: a ticket, heartbeats and the
// id of the result. The job and the result are git commits.
import {
  agentCallSchema,
  agentResultSchema,
  commandCallSchema,
  commandResultSchema,
  usageSchema,
  wrappingSchema,
} from "@dogged/core";
import { snapshotRulesSchema } from "@dogged/workspace";
import { z } from "zod";

export const FORMAT = 1;
/** For a job with launch wrappers, which a worker that knows only the first format would run without them. */
export const WRAPPED_FORMAT = 2;
export const WORKFLOW_TYPE = "doggedCall";
/** The type of an activity's failure when the call was done, and the remote refused its result. */
export const RESULT_REFUSED = "result-refused";

const commit = z.string().regex(/^[0-9a-f]{40}$/);

/** The workflow's input. */
export const ticketSchema = z.object({
  format: z.literal([FORMAT, WRAPPED_FORMAT]),
  /** Without credentials. */
  remote: z.string(),
  prefix: z.string().regex(/^refs\/dogged\/[\w.-]+\/[\w.-]+\/$/),
  commit,
  lostAfterMs: z.number().positive(),
});
export type Ticket = z.infer<typeof ticketSchema>;

/** A heartbeat. `usage` includes what replaced workers had reported. */
export const heartbeatSchema = z.object({ doing: z.string(), usage: usageSchema });
export type Heartbeat = z.infer<typeof heartbeatSchema>;

/** The workflow's result: the commit that holds the call's. */
export const workflowResultSchema = z.object({ commit });
export type WorkflowResult = z.infer<typeof workflowResultSchema>;

const workSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("agent"), call: agentCallSchema }),
  z.object({ kind: z.literal("command"), call: commandCallSchema }),
]);
export type Work = z.infer<typeof workSchema>;

/** The folders that travel. A job's commit has a tree for each; a result's has it as it was and as it was left. */
export const FOLDERS = ["workspace", "artifacts"] as const;
export type Folder = (typeof FOLDERS)[number];
export const baseOf = (folder: Folder): string => `${folder}-before`;

const folderSchema = z.object({ path: z.string(), rules: snapshotRulesSchema });

export const JOB_FILE = "job.json";
export const jobSchema = z.object({
  work: workSchema,
  wrapping: wrappingSchema.optional(),
  /** Paths are the coordinator's. */
  workspace: folderSchema,
  artifacts: folderSchema,
  root: z.string(),
  setup: z.object({ command: z.string(), timeoutMs: z.number() }).optional(),
});
export type Job = z.infer<typeof jobSchema>;

export const resultSchema = z.union([agentResultSchema, commandResultSchema]);
export type Result = z.infer<typeof resultSchema>;

export const REPORT_FILE = "report.json";
/** Holds the call's `transcriptFiles()`. */
export const OUTPUT_FOLDER = "output";
export const reportSchema = z.object({ worker: z.string(), result: resultSchema, warnings: z.array(z.string()) });
export type Report = z.infer<typeof reportSchema>;
