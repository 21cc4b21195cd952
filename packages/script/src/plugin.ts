import { realpath } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { basename, isAbsolute } from "node:path";
import {
  assertUsable,
  decideApproval,
  type Host,
  mergeLimits,
  type NewRun,
  type Plugin,
  type Prepared,
  parseInput,
  type RunKind,
  resolveMaxWorkers,
  workOfWorkflow,
} from "@dogged/core";
import { installed } from "@dogged/errors";
import { inProcessStep } from "./calls/code.js";
import { outcomeStep } from "./replay/call.js";
import { driftStep } from "./replay/drift.js";
import { eventSchema, inputSchema, requestSchema, type ScriptEvent, type ScriptInput } from "./run/events.js";
import { decideSend } from "./run/mailbox.js";
import { overview } from "./run/overview.js";
import { callOfStep, initial, observe, reduce, type ScriptData, verifiedIn } from "./run/state.js";
import { describe, view } from "./run/view.js";
import { checkScript } from "./script/load.js";

const DEFAULT_MAX_CALLS = 1000;
const LEAST_DEFAULT_CONCURRENCY = 8;

async function prepare(request: unknown, { limits }: NewRun, host: Host): Promise<Prepared<ScriptInput>> {
  const schema = requestSchema.refine(({ file }) => isAbsolute(file), "file: expected an absolute path");
  const data = parseInput(schema, request, "Give { file, args?, concurrency?, agent?, agentCmd?, model? }.");
  const { file, agent, agentCmd, model } = data;
  await checkScript(file);
  // A script may call no agent at all, so only one that is named must be there.
  if (agent ?? agentCmd) await assertUsable(await host.profile({ agent, agentCmd, model }), { limits }, host);
  const { maxWorkers } = resolveMaxWorkers({ env: host.env, cores: availableParallelism() });
  const { concurrency = Math.max(LEAST_DEFAULT_CONCURRENCY, maxWorkers) } = data;
  return {
    // Its imports are found from where it really is, as Node would find them.
    input: { ...data, file: await realpath(file), concurrency },
    title: basename(file),
    args: data.args,
    writes: true,
    limits: mergeLimits({ maxCalls: DEFAULT_MAX_CALLS }, limits),
  };
}

/** The script's files, if they have a hidden check. Their copy is then kept out of the artifact folder. */
function secretSources({ versions }: ScriptData): string[] {
  const { copy = "", files = {} } = versions.at(-1) ?? {};
  return /\/artifacts\/script\/\d+$/.test(copy) ? [] : Object.keys(files);
}

const scriptKind: RunKind<ScriptInput, ScriptData, ScriptEvent> = {
  name: "script",
  input: inputSchema,
  event: eventSchema,
  stateVersion: 4,
  ...{ prepare, initial, reduce, observe, view, overview, describe, partOf: callOfStep, verified: verifiedIn },
  work: (_state, { file, args, agent, agentCmd, model }) =>
    workOfWorkflow(basename(file), args, { agent, agentCmd, model }),
  checkSets: ({ data }) => [{ files: secretSources(data) }],
  // Its agents answer its mail this way.
  takesMessagesFromSteps: true,
  failedPart: (event) => (event.type === "script.failed" ? { part: event.call, message: event.error } : undefined),
  drive: async (run) => (await installed(import("./run/drive.js"))).drive(run),
  command: ({ id, data }, command, now) =>
    command.type === "send"
      ? decideSend(data.mailbox, command, id)
      : decideApproval(data.approvals, command, { runId: id, now }),
  async resume({ outcome }, { amendments = {} }, host): Promise<ScriptEvent[]> {
    const asked = Object.keys(amendments).join(" and ");
    if (asked) host.warn(`A script is resumed as its code says, so the given ${asked} is not used.`);
    return outcome?.status === "failed" ? [{ type: "script.retried" }] : [];
  },
};

/** Brings the run kind "script". */
export const scriptPlugin: Plugin = {
  name: "script",
  runKinds: [scriptKind],
  stepTypes: [outcomeStep, inProcessStep, driftStep],
};
