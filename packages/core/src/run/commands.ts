import { type ErrorData, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import type { Command, ExtensionData, RunEventOf } from "../contracts/events.js";
import type { Registry } from "../contracts/registry.js";
import type { Decision, RunKind } from "../contracts/run-kind.js";
import type { RunState } from "../contracts/run-state.js";
import { extensionsOf, storedPatch } from "./extensions.js";
import { STOP_REQUESTS } from "./state.js";
import { isFinal } from "./status.js";

type Run = { readonly state: RunState; readonly kind: RunKind; readonly registry: Registry };
type Answer = Decision & { readonly extended?: ExtensionData };
type CommandRecord = RunEventOf<"command.applied" | "command.refused">;

function refusal(state: RunState, command: Command): ErrorData | undefined {
  const status = isFinal(state.stopping) ? state.stopping : state.outcome?.status;
  if (status !== undefined && status === STOP_REQUESTS.get(command.type)) return undefined;
  if (isFinal(status)) {
    const message = `Run ${state.id} is over (${status}), so \`${command.type}\` does not apply.`;
    return { code: "run-ended", message, hint: `${PROGRAM} status ${state.id}` };
  }
  if (command.type === "supersede" && !state.outcome && state.stopping) {
    return { code: "run-busy", message: `Run ${state.id} is still stopping.`, hint: `${PROGRAM} wait ${state.id}` };
  }
  return undefined;
}

/** A command stays in the inbox until it is answered, so one that trips its run kind must get an answer too. */
function decide({ state, kind, registry }: Run, command: Command, now: number): Answer {
  const refused = refusal(state, command);
  if (refused) return { refused };
  if (STOP_REQUESTS.has(command.type)) return { events: [] };
  const refuse = (code: string, why: string): Decision => ({
    refused: { code, message: `\`${command.type}\` ${why}`, hint: `${PROGRAM} status ${state.id}` },
  });
  try {
    for (const { extension, data } of extensionsOf(registry, state)) {
      const taken = extension.command?.(data, command, state);
      if (taken && "refused" in taken) return taken;
      if (taken) return { events: [], wake: taken.wake, extended: { [extension.name]: storedPatch(taken.patch) } };
    }
    if (state.worked) return refuse("run-ended", `does not apply, as the ${state.kind} has done its work.`);
    const decision = kind.command?.(state, command, now);
    if (decision && "events" in decision) for (const event of decision.events) kind.event.parse(event);
    return decision ?? refuse("unsupported-command", `does not apply to a ${state.kind} run.`);
  } catch (error) {
    if (isDoggedError(error)) return { refused: error.toJSON() };
    return refuse("invalid-command", `could not be applied: ${messageOf(error)}`);
  }
}

/** The one record that answers a command. */
export function answerCommand(run: Run, requestId: string, command: Command, now: number): CommandRecord {
  const decision = decide(run, command, now);
  if ("refused" in decision) return { type: "command.refused", requestId, command, error: decision.refused };
  const { events, abort, wake, extended } = decision;
  const effects = events.map((event) => ({ ...event }));
  const applied = { requestId, command, effects, abort: abort && [...abort], wake: wake || undefined };
  return { type: "command.applied", ...applied, ...(extended && { extended }) };
}
