import type { ErrorData } from "@dogged/errors";
import type { Command, RunEventOf } from "./events.js";
import type { Decision, RunKind } from "./kind.js";
import { isFinal, type RunState, STOP_REQUESTS } from "./state.js";

export type CommandRecord = RunEventOf<"command.applied" | "command.refused">;

function refusal(state: RunState, command: Command): ErrorData | undefined {
  const status = isFinal(state.stopping) ? state.stopping : state.outcome?.status;
  if (status !== undefined && status === STOP_REQUESTS.get(command.type)) return undefined;
  if (isFinal(status)) {
    const message = `Run ${state.id} is over (${status}), so \`${command.type}\` does not apply.`;
    return { code: "run-ended", message, hint: `dogged status ${state.id}` };
  }
  if (command.type === "supersede" && !state.outcome && state.stopping) {
    return { code: "run-busy", message: `Run ${state.id} is still stopping.`, hint: `dogged wait ${state.id}` };
  }
  return undefined;
}

function decide(state: RunState, command: Command, kind: RunKind, now: number): Decision {
  const refused = refusal(state, command);
  if (refused) return { refused };
  if (STOP_REQUESTS.has(command.type)) return { events: [] };
  const message = `\`${command.type}\` does not apply to a ${state.kind} run.`;
  return (
    kind.command?.(state, command, now) ?? {
      refused: { code: "unsupported-command", message, hint: `dogged status ${state.id}` },
    }
  );
}

/** The one record that answers a command. */
export function answerCommand(
  state: RunState,
  requestId: string,
  command: Command,
  kind: RunKind,
  now: number,
): CommandRecord {
  const decision = decide(state, command, kind, now);
  if ("refused" in decision) return { type: "command.refused", requestId, command, error: decision.refused };
  const { events, abort, wake } = decision;
  return {
    type: "command.applied",
    requestId,
    command,
    effects: events.map((event) => ({ ...event })),
    ...(abort && { abort: [...abort] }),
    ...(wake && { wake }),
  };
}
