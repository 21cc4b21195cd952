import { join } from "node:path";
import {
  CHILD_NOTE,
  clipTail,
  defineOperation,
  type EventOptions,
  isHiddenCall,
  isRunEvent,
  type OperationContext,
  plainText,
  type RunEventOf,
  type Runtime,
  readCommandOutput,
  readTextFile,
  readTranscript,
  runIdSchema,
  runPaths,
} from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { describeEvent } from "../describe.js";
import { assertNotStep } from "../operation.js";
import { type Ending, endingReader } from "../step-endings.js";
import { LARGEST_LINE, LOGS_FILE } from "../upkeep/archive.js";
import { type RunWarning, readWarnings } from "../views/warnings.js";
import { followField } from "./inspect.js";

export interface LogEntry {
  readonly run: string;
  readonly step?: string | undefined;
  /** `host` is Dogged's own account. An agent's `text` comes in pieces; every other entry is whole. */
  readonly type: "host" | "prompt" | "text" | "tool" | "stdout" | "stderr";
  readonly text: string;
  /** For `host` entries. ISO 8601. */
  readonly at?: string | undefined;
}

interface Reading {
  readonly runtime: Runtime;
  readonly follow: boolean | undefined;
  readonly step: string | undefined;
  readonly hidden: boolean | undefined;
  readonly children: boolean | undefined;
  /** Ends the following of an agent whose runner is gone. */
  readonly ending: AbortSignal;
  readonly signal: AbortSignal | undefined;
}

type Called = RunEventOf<"step.called">;

const OUTPUT_BYTES = 1024 * 1024;

async function* agentEntries(run: string, called: Called, driver: string, reading: Reading): AsyncGenerator<LogEntry> {
  const { host } = reading.runtime;
  const directory = runPaths(host.project, run).call(called, called.call);
  const options = { follow: reading.follow, signal: reading.ending, env: host.env };
  const { step } = called;
  for await (const event of readTranscript(directory, host.registry.driver(driver), options)) {
    if (event.type === "prompt" || event.type === "text") yield { run, step, type: event.type, text: event.text };
    else if (event.type === "tool-started")
      yield { run, step, type: "tool", text: `${event.name} ${event.detail}`.trim() };
    else if (event.type === "notice") yield { run, step, type: "host", text: event.text };
  }
}

async function* commandEntries(run: string, called: Called, { runtime, hidden }: Reading): AsyncGenerator<LogEntry> {
  if (isHiddenCall(called.call) && !hidden) return;
  const directory = runPaths(runtime.host.project, run).call(called, called.call);
  for (const stream of ["stdout", "stderr"] as const) {
    const { text, truncated } = await readCommandOutput(directory, { maxBytes: OUTPUT_BYTES, stream });
    const rest = truncated ? `\n[The rest is in ${directory}]` : "";
    if (text.trim()) yield { run, step: called.step, type: stream, text: plainText(text).trimEnd() + rest };
  }
}

/** A run inside the one that is read. Each attempt of its step takes it on to its next stop. */
interface Child {
  readonly id: string;
  from?: EventOptions["from"];
  hasStopped?: boolean;
}

async function* childEntries(child: Child, step: string, reading: Reading): AsyncGenerator<LogEntry> {
  const name = step.replace(/[@~].*/, "");
  try {
    for await (const entry of entriesOf(child.id, { ...reading, step: undefined }, child)) {
      const text = entry.type === "host" ? `${name}: ${entry.text}` : entry.text;
      yield { ...entry, step: entry.step ? `${name}/${entry.step}` : step, text };
    }
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    yield { run: child.id, step, type: "host", text: `${name}: its run cannot be read. ${error.message}` };
  }
}

/** A step may fail without having printed a word. */
async function* failureEntries(run: string, step: string, endings: readonly Ending[]): AsyncGenerator<LogEntry> {
  for (const { finished, summary } of endings.filter(({ finished }) => finished.step === step)) {
    const { status, message } = (await summary()) ?? {};
    const at = new Date(finished.at).toISOString();
    if (status === "failed" && message)
      yield { run, step, type: "host", at, text: `failed: ${clipTail(message, 4000)}` };
  }
}

async function* entriesOf(run: string, reading: Reading, asChild?: Child): AsyncGenerator<LogEntry> {
  const { runtime, follow, step, signal } = reading;
  const { kind } = await runtime.state(run);
  const endingsIn = endingReader(runtime.host, { id: run, kind });
  const children = new Map<string, Child>();
  const commands = new Map<string, Called[]>();
  const warnings = async (): Promise<RunWarning[]> => (step ? [] : readWarnings(runtime.host.project, run));
  const warningEntry = ({ at, text }: RunWarning): LogEntry => ({ run, type: "host", at, text: `warning: ${text}` });
  const known = await warnings();
  const due = [...known];
  for await (const { event, cursor } of runtime.events(run, { follow, signal, from: asChild?.from })) {
    if (asChild) asChild.from = cursor;
    const at = new Date(event.at).toISOString();
    while (due[0] && due[0].at < at) yield* due.splice(0, 1).map(warningEntry);
    for (const text of step ? [] : describeEvent(runtime.host, { id: run, kind }, event))
      yield { run, type: "host", text, at };
    const failures = step ? failureEntries(run, step, endingsIn(event)) : [];
    if (!isRunEvent(event) || (step && (!("step" in event) || event.step !== step))) {
      yield* failures;
      continue;
    }
    if (event.type === "run.stopped") {
      yield { run, type: "host", at, text: clipTail([event.status, event.message].filter(Boolean).join(": "), 4000) };
      if (!asChild) continue;
      asChild.hasStopped = true;
      break;
    } else if (event.type === "step.noted" && event.key.startsWith(CHILD_NOTE) && (step || reading.children)) {
      const child: Child = { ...children.get(event.step), id: event.key.slice(CHILD_NOTE.length), hasStopped: false };
      children.set(event.step, child);
      yield* childEntries(child, event.step, reading);
    } else if (event.type === "step.called" && event.driver !== undefined) {
      yield* agentEntries(run, event, event.driver, reading);
    } else if (event.type === "step.called") {
      commands.set(event.step, [...(commands.get(event.step) ?? []), event]);
    } else if (event.type === "step.finished") {
      for (const called of commands.get(event.step) ?? []) yield* commandEntries(run, called, reading);
      commands.delete(event.step);
      const child = children.get(event.step);
      if (child && !child.hasStopped) yield* childEntries(child, event.step, { ...reading, follow: false });
      yield* failures;
    }
  }
  for (const called of [...commands.values()].flat()) yield* commandEntries(run, called, reading);
  const since = known.at(-1)?.at ?? "";
  yield* [...due, ...(await warnings()).filter(({ at }) => at > since)].map(warningEntry);
}

const entrySchema = z.object({
  run: z.string(),
  step: z.string().optional(),
  type: z.enum(["host", "prompt", "text", "tool", "stdout", "stderr"]),
  text: z.string(),
  at: z.string().optional(),
});

async function importedLogs({ host }: Runtime, id: string): Promise<LogEntry[]> {
  const text = await readTextFile(join(runPaths(host.project, id).directory, LOGS_FILE), { maxBytes: LARGEST_LINE });
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => entrySchema.parse(JSON.parse(line)));
}

const logsInput = z.strictObject({
  id: runIdSchema,
  follow: followField,
  step: z.string().optional().describe("Only this step, such as turn-2"),
  prompts: z.boolean().optional().describe("Include the prompts"),
  children: z.boolean().optional().describe("Include the goals and other runs inside it, as --step does by itself"),
  hidden: z.boolean().optional().describe("Include the output of hidden checks. It is refused to the run's own agents"),
});

export const logs = defineOperation({
  name: "logs",
  description: "What the agents said and did, and what commands printed.",
  input: logsInput,
  runField: "id",
  fields: { follow: { flag: "-f, --follow" }, step: { flag: "--step <step>" } },
  command: { group: "Look at runs", examples: ["logs last --follow", "logs last --step turn-2 --prompts"] },
  stream(input, context: SessionContext) {
    if (input.hidden) assertNotStep(context, input.id, "logs --hidden");
    return readLogs(input, context);
  },
});

export async function* readLogs(
  { id, follow, step, prompts, children, hidden }: z.output<typeof logsInput>,
  { runtime, signal }: Pick<OperationContext, "runtime" | "signal">,
): AsyncGenerator<LogEntry> {
  if ((await runtime.state(id)).imported) {
    const wanted = (entry: LogEntry): boolean => (prompts || entry.type !== "prompt") && (!step || entry.step === step);
    return yield* (await importedLogs(runtime, id)).filter(wanted);
  }
  const over = new AbortController();
  const ending = signal ? AbortSignal.any([signal, over.signal]) : over.signal;
  const watching = Promise.allSettled([follow && runtime.wait(id, ending).finally(() => over.abort())]);
  try {
    for await (const entry of entriesOf(id, { runtime, follow, step, children, hidden, ending, signal })) {
      if (prompts || entry.type !== "prompt") yield entry;
    }
  } finally {
    over.abort();
    // Whatever made the wait fail has failed the reading too.
    await watching;
  }
}
