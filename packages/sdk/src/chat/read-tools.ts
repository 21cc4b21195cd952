import { clipTail } from "@dogged/core";
import { z } from "zod";
import type { LogEntry } from "../operations/logs.js";
import { chatRuns, chooseRun, ownRunSchema } from "./chat-runs.js";
import { defineChatTool } from "./tool.js";
import { runData, runLine } from "./wording.js";

const MOST_LISTED = 30;

export const listTool = defineChatTool({
  name: "dogged_list",
  description: "List this chat's runs, newest first.",
  input: z.strictObject({ all: z.boolean().optional().describe("Every run of the project, whoever started it") }),
  readOnly: true,
  async run({ all }, context) {
    const runs = await (all ? context.dogged.list({}) : chatRuns(context));
    const shown = runs.slice(0, MOST_LISTED);
    const rest = runs.length > shown.length ? [`${runs.length - shown.length} older runs are left out.`] : [];
    const text = [...shown.map(runLine), ...rest].join("\n") || `This ${all ? "project" : "chat"} has no runs.`;
    return { text, data: { runs: shown.map(runData), total: runs.length } };
  },
});

function logText(entry: LogEntry, previous: LogEntry | undefined): string {
  const continues = entry.type === "text" && previous?.type === "text" && previous.step === entry.step;
  const source = entry.type === "host" ? "dogged" : `${entry.step} ${entry.type}`;
  return continues ? entry.text : `\n[${source}] ${entry.text}`;
}

export const logsTool = defineChatTool({
  name: "dogged_logs",
  description: "The end of a run's transcript: what its agents said and did, and what its commands printed.",
  input: z.strictObject({
    id: ownRunSchema["unfinished-or-newest"],
    step: z.string().min(1).optional().describe("Only this step, such as turn-2"),
    prompts: z.boolean().optional().describe("Include the prompts"),
    maxChars: z.number().int().min(100).max(40_000).default(4000),
  }),
  readOnly: true,
  async run({ id: named, step, prompts, maxChars }, context) {
    const id = await chooseRun(named, context, "unfinished-or-newest");
    let text = "";
    let previous: LogEntry | undefined;
    for await (const entry of context.dogged.logs({ id, step, prompts })) {
      // More is kept than is shown, so that a secret that came in pieces is masked before the cut.
      text = clipTail(text + logText(entry, previous), 2 * maxChars + 10_000);
      previous = entry;
    }
    const whole = context.dogged.runtime.host.redact(text.trim());
    return { text: clipTail(whole, maxChars) || "Nothing yet.", data: { id, truncated: whole.length > maxChars } };
  },
});
