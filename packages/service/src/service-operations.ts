import { defineOperation, type OperationContext, parseDuration } from "@dogged/core";
import { DoggedError, installed } from "@dogged/errors";
import { z } from "zod";
import { jobSchema, type Tended } from "./job.js";

export const settingsSchema = z.strictObject({
  /** A run that has stood still for longer is left to a person. */
  reviveWithin: z
    .string()
    .refine((text) => parseDuration(text) !== undefined, 'expected a duration such as "12h" or "3d"')
    .default("24h"),
});
export type ServiceSettings = z.infer<typeof settingsSchema>;

const installer = (): Promise<typeof import("./install.js")> => installed(import("./install.js"));

const command = {
  group: "Set up",
  parent: { name: "service", description: "Revive runs after a crash and keep schedules, in all your projects." },
};
/** They are about no one project, so its config may be broken. */
const forPerson = { callers: ["person"], needsConfig: false } as const;
const manager = z.enum(["systemd", "launchd"]).optional().describe("The service manager (default: this system's)");

const serviceRun = defineOperation({
  name: "serviceRun",
  description: "Be the service, in the foreground. Ending it disturbs no run.",
  input: z.strictObject({}),
  ...forPerson,
  command: { ...command, examples: ["service run"], onInterrupt: "finish" },
  async run(_input, context) {
    const { serve } = await installed(import("./serve.js"));
    await serve(context, context.signal ?? new AbortController().signal);
    return { text: "The service has stopped. Its runs go on." };
  },
});

const serviceInstall = defineOperation({
  name: "serviceInstall",
  description: "Have systemd or launchd keep the service running, with this shell's PATH.",
  input: z.strictObject({
    dryRun: z.boolean().optional().describe("Only print the unit"),
    manager,
    program: z
      .array(z.string())
      .min(1)
      .optional()
      .describe("What starts Dogged (default: as this process was started)"),
  }),
  ...forPerson,
  fields: { program: { flag: false } },
  command: { ...command, examples: ["service install", "service install --dry-run"] },
  run: async (input, { runtime }) => (await installer()).install(input, runtime.host),
  render: ({ file, unit, installed, notes }) => (installed ? [`Installed and started: ${file}`, ...notes] : unit),
});

const serviceUninstall = defineOperation({
  name: "serviceUninstall",
  description: "Stop the service and remove its unit. Runs go on, and schedules are kept.",
  input: z.strictObject({ manager }),
  ...forPerson,
  command: { ...command, examples: ["service uninstall"] },
  run: async (input, { runtime }) => (await installer()).uninstall(input, runtime.host),
  render: ({ file, removed }) =>
    removed ? `Removed ${file}. Runs go on, and schedules are kept.` : "The service is not installed.",
});

const serviceStatus = defineOperation({
  name: "serviceStatus",
  description: "Whether the service is installed and running, and which interrupted runs it leaves alone.",
  input: z.strictObject({ manager }),
  ...{ readOnly: true, needsConfig: false, callers: ["person", "step"] as const },
  command: { ...command, examples: ["service status"] },
  run: async (input, { runtime }) => (await installer()).status(input, runtime.host),
  render: ({ installed, pid, file, leftAlone, notes }) => [
    `The service is ${pid === undefined ? "not running" : `running as process ${pid}`}. It is ${installed ? `installed as ${file}` : "not installed"}.`,
    ...notes,
    ...leftAlone.map(({ project, id, why }) => `Left alone: ${id} in ${project}. ${why}`),
  ],
});

const serviceTend = defineOperation({
  name: "serviceTend",
  description: "The service's own: see to one interrupted run or one schedule.",
  input: jobSchema,
  ...forPerson,
  command: false,
  async run({ run, schedule = "", ...job }, context: OperationContext<ServiceSettings>): Promise<Tended> {
    const { project, now, trouble } = job;
    const opened = context.runtime.host.project;
    if (!trouble && opened.directory !== project.directory) {
      const hint = "If the project has moved, use Dogged once in its new place.";
      throw new DoggedError("project-moved", `${context.cwd} now belongs to another project.`, { hint });
    }
    if (!run) return (await installed(import("./fire.js"))).fire({ ...job, id: schedule }, context);
    const { reportTrouble, revive } = await installed(import("./revive.js"));
    if (trouble) return reportTrouble(run, trouble, context);
    return revive(run, now, parseDuration(context.config.reviveWithin) ?? 0, context);
  },
});

const serviceResume = defineOperation({
  name: "serviceResume",
  description: "The service's own: drive a run whose runner has died.",
  input: z.strictObject({ id: z.string() }),
  ...forPerson,
  command: false,
  drive: ({ id }, { runtime, watch }) => runtime.resume(id, { revivedBy: "service" }, watch),
});

export const serviceOperations = [
  ...([serviceRun, serviceInstall, serviceUninstall, serviceStatus] as const),
  ...([serviceTend, serviceResume] as const),
] as const;
