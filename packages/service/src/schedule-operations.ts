import { clip, defineOperation, durationSchema, type Line, limitSettingsSchema, styled, table } from "@dogged/core";
import { installed, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { ScheduleView } from "./schedules.js";

/** The cron library stays out of every other command's start. */
const schedules = (): Promise<typeof import("./schedules.js")> => installed(import("./schedules.js"));

const command = {
  group: "Start work",
  parent: { name: "schedule", description: "Start runs at set times. The service must be running." },
};
const named = {
  input: z.strictObject({ schedule: z.string().min(1).describe("A schedule's id, or a unique prefix of it") }),
  fields: { schedule: { toolName: "id" } },
  needsConfig: false,
};
const limits = limitSettingsSchema.shape;

const nextText = ({ message, nextLocal, timezone }: ScheduleView): string =>
  message ?? (nextLocal ? `Its next firing is at ${nextLocal}, ${timezone}.` : "Its time never comes again.");

function scheduleLines(view: ScheduleView): Line[] {
  const firings = view.firings.slice(0, 3).map(({ local, status, times, run, message = "" }, at) => {
    const what = [times ? `${status} ${times} times` : status, run, clip(message.replace(/\s+/g, " "), 300)];
    return [at === 0 ? "  last" : "", `${local}  ${what.filter(Boolean).join("  ")}`];
  });
  const next = view.message ? `${view.message} To go on: ${PROGRAM} schedule resume ${view.id}` : view.nextLocal;
  return [
    [styled("bold", view.id), `  ${view.status}  "${view.cron}"  ${view.timezone}`],
    ...table([["  runs", clip(view.command, 300)], ["  next", next ?? "never"], ...firings]),
  ];
}

const scheduleAdd = defineOperation({
  name: "scheduleAdd",
  description:
    "Store a command that starts a run, such as a goal or a workflow, or that sends the digest. It is checked now, and started each time.",
  toolNote:
    'Give `args` word by word, as the CLI takes them: ["goal", "fix the lint warnings", "--check", "npm run lint"].',
  input: z.strictObject({
    cron: z.string().trim().min(1).max(200).describe('When, such as "0 2 * * 1-5" or @daily'),
    args: z.array(z.string().max(100_000)).min(1).max(1000).describe("The command and its arguments, after --"),
    timezone: z.string().min(1).max(100).optional().describe("Such as Europe/Berlin (default: this machine's)"),
    id: z
      .string()
      .regex(/^[a-z\d][a-z\d_-]{0,39}$/, 'expected up to 40 small letters, digits, "_" and "-"')
      .optional()
      .describe("The new schedule's id"),
    daily: z
      .strictObject({
        cost: limits.maxCost.describe("US dollars that its runs may spend in a day"),
        tokens: limits.maxTokens.describe("Tokens in a day"),
        calls: limits.maxCalls.describe("Agent calls in a day"),
        time: durationSchema.describe("Time spent working in a day"),
      })
      .optional(),
  }),
  callers: ["person", "chat"],
  fields: {
    args: { shell: true },
    timezone: { flag: "--timezone <zone>" },
    id: { flag: "--id <id>" },
    "daily.cost": { flag: "--daily-cost <dollars>", group: "Daily budget" },
    "daily.tokens": { group: "Daily budget" },
    "daily.calls": { group: "Daily budget" },
    "daily.time": { flag: "--daily-time <duration>", group: "Daily budget" },
  },
  command: {
    ...command,
    args: ["cron", "args"],
    examples: [
      'schedule add "0 2 * * *" -- goal "fix the lint warnings" --check "npm run lint" --max-time 2h',
      'schedule add "0 9-17 * * 1-5" --timezone Europe/Berlin --daily-cost 5 -- run review',
      'schedule add "0 7 * * *" -- digest --since 12h',
    ],
  },
  run: async (input, context) => (await schedules()).add(input, context),
  render: (view) => [
    `Added the schedule ${view.id}. ${nextText(view)}`,
    ...view.warnings.map((warning) => [styled("yellow", warning)]),
  ],
});

const scheduleList = defineOperation({
  name: "scheduleList",
  description: "The project's schedules, with their next and last firings.",
  input: z.strictObject({}),
  readOnly: true,
  needsConfig: false,
  command: { ...command, examples: ["schedule list"] },
  run: async (_input, { runtime }) => (await schedules()).list(runtime),
  render: (views) => (views.length > 0 ? views.flatMap(scheduleLines) : "This project has no schedule."),
});

const scheduleRemove = defineOperation({
  name: "scheduleRemove",
  description: "Remove a schedule. Its runs stay as they are.",
  ...named,
  callers: ["person", "chat"],
  command: { ...command, args: ["schedule"], examples: ["schedule remove nightly"] },
  run: async ({ schedule }, { runtime }) => (await schedules()).remove(schedule, runtime),
  render: ({ id }) => `Removed the schedule ${id}.`,
});

const schedulePause = defineOperation({
  name: "schedulePause",
  description: "Have a schedule start no more runs, until it is resumed.",
  ...named,
  callers: ["person"],
  command: { ...command, args: ["schedule"] },
  run: async ({ schedule }, { runtime }) => (await schedules()).setPaused(schedule, true, runtime),
  render: ({ id }) => `Paused the schedule ${id}.`,
});

const scheduleResume = defineOperation({
  name: "scheduleResume",
  description: "Set a paused schedule going again.",
  ...named,
  callers: ["person"],
  command: { ...command, args: ["schedule"] },
  run: async ({ schedule }, { runtime }) => (await schedules()).setPaused(schedule, false, runtime),
  render: (view) => `Resumed the schedule ${view.id}. ${nextText(view)}`,
});

export const scheduleOperations = [scheduleAdd, scheduleList, scheduleRemove, schedulePause, scheduleResume] as const;
