import { counted, defineOperation, durationSchema, parseDuration, type Rendering, renderedText } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { projectConfigFile } from "../config/files.js";
import { sendToEach, type Target } from "../notify.js";
import { runsOfProject } from "../views/runs.js";
import { DEFAULT_PERIOD, gatherDigest } from "./gather.js";
import { renderDigest } from "./render.js";
import { screenOf } from "./screen.js";
import type { Digest } from "./types.js";

/** A chat gets the text, and no more of the data than the text can show of each section. */
const MOST_FOR_A_CHAT = 20;

const input = z.strictObject({
  since: durationSchema.describe(`The period of the totals, and of runs that have ended (default: ${DEFAULT_PERIOD})`),
  full: z.boolean().optional().describe("Show all that needs you, waits for review or is at work, however long"),
  markdown: z.boolean().optional().describe("Write it as Markdown"),
  send: z.boolean().optional().describe("Also send it to the config's notification targets"),
});

/** The targets that ask for the digest with `on`, or else all of them. */
function targetsOf({ config, configError, runtime }: SessionContext): Target[] {
  if (configError) throw configError;
  const { notify: all = [] } = config;
  const asking = all.filter(({ on }) => on?.includes("digest"));
  if (all.length > 0) return asking.length > 0 ? asking : all;
  throw new DoggedError("nothing-to-send-to", "The config has no notification target to send the digest to.", {
    hint: `Add a command or a webhook under \`notify\`, in your own config or in ${projectConfigFile(runtime.host.project)}.`,
  });
}

async function deliver(
  digest: Digest,
  options: z.output<typeof input>,
  targets: readonly Target[],
  { runtime: { host } }: SessionContext,
): Promise<void> {
  const { summary: title, totals } = screenOf(digest, options);
  const text = renderedText(renderDigest(digest, options));
  // A service that cuts a long message spares its hint, and so the totals.
  const hint = text.endsWith(`\n${totals}`) ? totals : undefined;
  const names = { key: `digest@${digest.until}`, id: "digest", kind: "digest", status: "digest", reason: undefined };
  const notification = { ...names, title, concerns: [], message: text, hint, workspace: host.project.root, text };
  const failures = await sendToEach(targets, notification, host);
  if (failures.length === 0) return;
  const message = `The digest did not reach ${failures.length} of ${counted(targets.length, "target")}. ${failures.join(" ")}`;
  throw new DoggedError("notification-failed", message, { hint: `Mend the target, then: ${PROGRAM} digest --send` });
}

export const digest = defineOperation({
  name: "digest",
  description:
    "What needs you, what to review and what it cost, over all your projects. Each entry has the command that comes next.",
  input,
  readOnly: true,
  fields: { since: { flag: "--since <duration>" }, send: { toolName: false } },
  command: {
    group: "Start here",
    rank: 5,
    examples: ["digest --since 12h", "digest --markdown --full > morning.md", 'schedule add "0 7 * * *" -- digest'],
  },
  scheduled: (given, context: SessionContext) => targetsOf(context) && { ...given, send: true },
  async run(options, context: SessionContext): Promise<Digest> {
    const { project, env, clock } = context.runtime.host;
    const targets = options.send ? targetsOf(context) : undefined;
    const found = await gatherDigest({
      ...{ home: project.home, env, now: clock.now(), periodMs: parseDuration(options.since ?? DEFAULT_PERIOD) ?? 0 },
      readRuns: (other, ids) => runsOfProject(context, other, ids),
    });
    if (targets) await deliver(found, options, targets, context);
    const isNear = (_run: unknown, at: number): boolean =>
      found.runs[at - MOST_FOR_A_CHAT]?.section !== found.runs[at]?.section;
    return { ...found, ...(context.caller === "chat" && { runs: found.runs.filter(isNear) }), sentTo: targets?.length };
  },
  render(found, options): Rendering {
    const shown = renderDigest(found, options);
    if (found.sentTo === undefined || typeof shown === "string") return shown;
    return [...shown, `Sent to ${counted(found.sentTo, "target")}.`];
  },
});
