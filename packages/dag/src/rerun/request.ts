import { agentShape, type Limits, PROGRAM, shellWord } from "@dogged/core";
import { z } from "zod";

const LONGEST_PROMPT = 4000;

const names = z.array(z.string().min(1));

/** What a rerun is to do. Equal options give the same plan for the same facts. */
export const rerunOptionsSchema = z.strictObject({
  from: names.optional().describe("Reset these nodes and their descendants, and nothing else"),
  all: z.boolean().optional().describe("Start the task anew, with feedback"),
  rollback: z.boolean().optional().describe("First undo what the reset nodes changed; hand edits stay"),
  acceptDrift: names.optional().describe("Patterns of changed files that make no node stale"),
  repeatEffects: names.optional().describe("Finished nodes with external effects that may run again"),
  prompts: z
    .record(z.string(), z.string().trim().min(1).max(LONGEST_PROMPT))
    .optional()
    .describe("Guidance for a reset agent node, up to 4,000 characters"),
  args: z.record(z.string(), z.string()).optional().describe("New values for the workflow's arguments"),
  ...agentShape,
});
export type RerunOptions = z.infer<typeof rerunOptionsSchema>;

export interface DraftRequest {
  readonly options: RerunOptions;
  /** They override the parent's. */
  readonly limits?: Limits | undefined;
  /** Nodes to reset on top of whatever a plain rerun does. */
  readonly alsoReset?: readonly string[] | undefined;
}

/** The shell command for these options. */
export function commandFor(parent: string, options: RerunOptions): string {
  const flags = (flag: string, values: readonly (string | undefined)[] = []): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [flag, shellWord(value)]));
  const pairs = (values: Record<string, string> = {}): string[] => Object.entries(values).map((pair) => pair.join("="));
  return [
    ...[PROGRAM, "rerun", parent],
    ...(options.all ? ["--all"] : flags("--from", options.from)),
    ...(options.rollback ? ["--rollback"] : []),
    ...flags("--accept-drift", options.acceptDrift),
    ...flags("--repeat-effects", options.repeatEffects),
    ...flags("--prompt", pairs(options.prompts)),
    ...flags("--arg", pairs(options.args)),
    ...flags("--agent", [options.agent]),
    ...flags("--agent-cmd", [options.agentCmd]),
    ...flags("--model", [options.model]),
  ].join(" ");
}
