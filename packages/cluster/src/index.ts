import {
  defineOperation,
  type ExecutorKind,
  type OperationContext,
  type Plugin,
  parseDuration,
  type Runtime,
} from "@dogged/core";
import { z } from "zod";
import { loadTemporal, type WorkerEvent, type WorkerOptions } from "./load.js";

export type { WorkerEvent, WorkerOptions };

const text = z.string().trim().min(1);

const settingsSchema = z.strictObject({
  /** A URL, a path, or the name of one of the project's git remotes. */
  remote: text.optional(),
  taskQueue: text.optional(),
  lostAfter: text
    .refine((given) => (parseDuration(given) ?? 0) >= 1000, 'expected a duration of "1s" or more')
    .optional(),
});
export type ClusterSettings = z.infer<typeof settingsSchema>;

/** Runs the steps of other machines' runs, with this machine's agents, until it is drained. */
export async function serveClusterWorker(
  { runtime: { host }, cwd }: { runtime: Runtime; cwd: string },
  temporal: ClusterSettings | undefined,
  options: WorkerOptions,
): Promise<void> {
  const { serveWorker } = await loadTemporal(host.project.root);
  await serveWorker(host, { temporal, maxWorkers: host.defaults.maxWorkers }, { ...options, cwd });
}

function lineFor(event: WorkerEvent): string {
  if (event.type === "ready") return `${event.worker} serves the task queue ${event.taskQueue} at ${event.server}`;
  if (event.type === "draining") return `draining, with ${event.running} at work; a second signal ends them`;
  if (event.type === "warning") return event.message;
  return event.type === "dropped" ? `dropped ${event.call}: ${event.why}` : `${event.type} ${event.call}`;
}

const worker = defineOperation({
  name: "worker",
  description: "Run the steps of other machines' runs, through Temporal. TEMPORAL_ADDRESS names the server.",
  input: z.strictObject({
    taskQueue: z.string().optional().describe("The queue to take steps from (default: dogged)"),
    maxWorkers: z.int().positive().optional().describe("The most steps at once (default: this machine's cap)"),
    remote: z.string().optional().describe("This machine's URL for the git remote (default: the coordinator's)"),
    name: z.string().optional().describe("What `status` calls this worker (default: pid@host)"),
  }),
  callers: ["person", "step"],
  fields: { taskQueue: { flag: "--task-queue <name>" }, remote: { flag: "--remote <url>" } },
  command: { group: "Set up", examples: ["worker --max-workers 4"], onInterrupt: "finish" },
  async run(options, context: OperationContext<ClusterSettings>) {
    const { signal = new AbortController().signal } = context;
    const totals = { finished: 0, dropped: 0 };
    const onEvent = (event: WorkerEvent): void => {
      if (event.type === "finished" || event.type === "dropped") totals[event.type]++;
      context.progress(`${new Date().toISOString()} ${lineFor(event)}`);
    };
    await serveClusterWorker(context, context.config, { ...options, signal, onEvent });
    return totals;
  },
  render: ({ finished, dropped }) => `Drained: ${finished} finished, ${dropped} dropped.`,
});

/** Brings the executor `temporal`, its settings and the command `worker`. */
export const clusterPlugin: Plugin<ClusterSettings> & { readonly operations: readonly [typeof worker] } = {
  name: "temporal",
  config: settingsSchema,
  operations: [worker],
  configure(config, { project: { root }, env }): Pick<Plugin, "executors"> {
    const load = async (): Promise<ExecutorKind> =>
      (await loadTemporal(root)).temporalPlugin({ root, env, config }).executors[0];
    const executor: ExecutorKind = {
      name: "temporal",
      remote: true,
      abilities: { wrapsLaunches: true },
      check: async (remembered) => (await load()).check?.(remembered),
      remember: async (earlier) => (await (await load()).remember?.(earlier)) ?? {},
      create: async (options) => (await load()).create(options),
    };
    return { executors: [executor] };
  },
};
