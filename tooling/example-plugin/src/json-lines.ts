import {
  type AgentDriver,
  type AgentEvent,
  type AgentReader,
  type AgentReport,
  addUsage,
  NO_USAGE,
} from "@dogged/core/plugin";
import { z } from "zod";

const lineSchema = z.object({
  say: z.string().optional(),
  tokens: z.object({ input: z.number(), output: z.number() }).optional(),
  answer: z.string().optional(),
});

function parse(line: string): z.infer<typeof lineSchema> | undefined {
  try {
    return lineSchema.safeParse(JSON.parse(line)).data;
  } catch {
    // A reader never throws: the line is shown as a notice instead.
    return undefined;
  }
}

function reader(): AgentReader {
  let usage = NO_USAGE;
  let answer: string | undefined;
  return {
    read(line): AgentEvent[] {
      const record = parse(line);
      if (!record) return [{ type: "notice", text: line }];
      const events: AgentEvent[] = record.say === undefined ? [] : [{ type: "text", text: record.say }];
      if (record.tokens) {
        const spent = { ...NO_USAGE, ...record.tokens };
        usage = addUsage(usage, spent);
        events.push({ type: "usage", usage: spent });
      }
      answer = record.answer ?? answer;
      return events;
    },
    // The outcome comes from the events: exit code 0 without an answer is no success.
    finish({ code, stderr }): AgentReport {
      if (code !== 0) return { outcome: "crashed", text: "", usage, error: stderr };
      return { outcome: answer ? "ok" : "empty-output", text: answer ?? "", usage };
    },
  };
}

/** Drives a program that takes a JSON request on stdin, and prints lines of `say`, `tokens` and at last `answer`. */
export const jsonLinesDriver: AgentDriver = {
  name: "json-lines",
  capabilities: {
    model: true,
    readOnly: false,
    noTools: false,
    conversation: false,
    mcp: false,
    tokens: "live",
    cost: "none",
    toolEvents: false,
    modelTurns: false,
  },
  unavailable: async ({ name, command }) =>
    command
      ? undefined
      : { message: `${name} has no program.`, hint: "Give it a `command` under `agents` in the config." },
  launch: async ({ agent, prompt, systemPrompt }) => ({
    program: agent.command ?? "",
    args: agent.args ?? [],
    stdin: JSON.stringify({ prompt, systemPrompt, model: agent.model }),
  }),
  reader,
};
