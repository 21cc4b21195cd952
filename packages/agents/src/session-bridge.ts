import { fileURLToPath } from "node:url";
import { type AgentLaunch, type AgentRequest, type DriverContext, findProject } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { systemClock } from "@dogged/system";
import type { RelayJob } from "./host-session/relay.js";
import { mailboxOf, opencodeId, placeOf } from "./host-session/ticket.js";

/** Starts the bridge that leaves a request for the host's plugin. */
export async function launchSessionBridge(request: AgentRequest, context: DriverContext): Promise<AgentLaunch> {
  const { DOGGED_RUN_ID: run, DOGGED_STEP: step } = context.env;
  if (!run || !step) {
    throw new DoggedError("no-run", "A session of the host can work only for a step of a run.", {
      hint: "Choose another agent.",
    });
  }
  const project = await findProject(request.cwd, context.env);
  const now = systemClock.now();
  const job: RelayJob = {
    mailbox: mailboxOf(project),
    ticket: {
      ...{ format: 1, run, step, request, directory: context.directory, ...placeOf(request) },
      messageId: opencodeId("msg", now, context.conversationId),
      partId: opencodeId("prt", now, context.conversationId),
    },
  };
  return {
    program: process.execPath,
    args: [fileURLToPath(new URL("../dist/session-bridge-main.js", import.meta.url))],
    stdin: JSON.stringify(job),
  };
}
