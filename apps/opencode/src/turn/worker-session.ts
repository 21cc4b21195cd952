import { existsSync, realpathSync } from "node:fs";
import type { SessionTicket } from "@dogged/agents";
import { pathWithin, type RunView } from "@dogged/core";
import { z } from "zod";
import { type Chat, chatOfRun } from "../chat/labels.js";
import type { Host, Prompt } from "../host/client.js";
import type { Rule, Session } from "../host/shapes.js";
import { promptMark } from "./thread.js";
import { toolsOfTicket } from "./worker-tools.js";

/** A ticket, with what its run says about where and as whom the work is done. */
export interface Assignment {
  readonly ticket: SessionTicket;
  readonly run: RunView;
  readonly chat: Chat | undefined;
  /** The folder whose OpenCode instance runs the worker. */
  readonly directory: string;
}

const workerMarkSchema = z.object({ dogged: z.object({ run: z.string() }) });

/** The run that a session was made to work for. */
export function runOfWorker({ metadata }: Pick<Session, "metadata">): string | undefined {
  return workerMarkSchema.safeParse(metadata).data?.dogged.run;
}

/** The worker shares its chat's instance, and so its config, unless the work lies in another checkout. */
export function assign(ticket: SessionTicket, run: RunView): Assignment {
  const chat = chatOfRun(run);
  const { cwd } = ticket.request;
  const shares = chat && existsSync(chat.directory) && pathWithin(cwd, realpathSync(chat.directory)) !== undefined;
  return { ticket, run, chat, directory: shares ? chat.directory : cwd };
}

function rules(action: Rule["action"], permissions: readonly string[], pattern: string = "*"): Rule[] {
  return permissions.map((permission) => ({ permission, pattern, action }));
}

/** Later rules win. Nothing is granted but the worker's own tools and the run's artifact folder. */
function rulesFor({ ticket }: Assignment, parent: Session | undefined): Rule[] {
  const { access, extraDirectories = [] } = ticket.request;
  if (access === "none") return rules("deny", ["*"]);
  const ownTools = toolsOfTicket(ticket).map(({ name }) => name);
  return [
    ...(parent?.permission ?? []).filter(({ action }) => action === "deny"),
    ...rules("deny", ["dogged_*", "plan_enter", "plan_exit"]),
    ...rules("deny", access === "read-only" ? ["edit", "bash", "task"] : []),
    ...rules("allow", ownTools),
    ...extraDirectories.flatMap((path) => rules("allow", ["external_directory"], `${path}/*`)),
  ];
}

/** Makes the worker's session: a child of the chat, or one of its own if the chat is gone. */
export async function openWorkerSession(host: Host, assignment: Assignment): Promise<string> {
  const { ticket, run, chat, directory } = assignment;
  const parent = chat && (await host.session(chat));
  const { id } = await host.createSession({
    directory,
    parentID: parent?.id,
    title: `Dogged ${run.id}: ${run.title} (from ${ticket.step})`,
    metadata: { dogged: { run: run.id } },
    permission: rulesFor(assignment, parent),
  });
  return id;
}

export function promptFor({ ticket, chat, directory }: Assignment): Prompt {
  const { messageId, partId, generation, request } = ticket;
  const model = request.agent.model ?? chat?.worker.model;
  const elsewhere = realpathSync(directory) !== request.cwd && `The project's root is ${request.cwd}.`;
  return {
    ...{ messageId, partId, model, text: request.prompt, metadata: promptMark(generation) },
    agent: chat?.worker.agent,
    variant: model === chat?.worker.model ? chat?.worker.variant : undefined,
    system: [request.systemPrompt, elsewhere].filter(Boolean).join("\n\n") || undefined,
  };
}
