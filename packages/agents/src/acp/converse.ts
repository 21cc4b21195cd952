import { realpath } from "node:fs/promises";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "@dogged/errors";
import { unlessMissing } from "@dogged/system";
import type { Job, Stage } from "./job.js";
import { answerPermission } from "./permission.js";

type Opened = acp.LoadSessionResponse & { sessionId: string };

const { session } = acp.methods.agent;

function refusal(message: string): acp.RequestError {
  return new acp.RequestError(-32602, message);
}

async function open(agent: acp.ClientContext, job: Job, can: acp.AgentCapabilities): Promise<Opened> {
  const { additionalDirectories, systemPrompt, resume } = can.sessionCapabilities ?? {};
  const setUp: acp.NewSessionRequest = {
    cwd: job.cwd,
    mcpServers: job.servers.map((server) => ({ ...server, env: [] })),
    ...(additionalDirectories ? { additionalDirectories: job.extraDirectories ?? [] } : {}),
    ...(systemPrompt && job.systemPrompt
      ? { systemPrompt: { mode: "append", content: [{ type: "text", text: job.systemPrompt }] } }
      : {}),
  };
  const sessionId = job.conversation?.id;
  if (sessionId === undefined) return await agent.request(session.new, setUp);
  if (resume) return { ...(await agent.request(session.resume, { ...setUp, sessionId })), sessionId };
  if (can.loadSession) return { ...(await agent.request(session.load, { ...setUp, sessionId })), sessionId };
  throw refusal("The agent cannot load a session.");
}

async function chooseModel(agent: acp.ClientContext, opened: Opened, model: string): Promise<void> {
  const { sessionId, configOptions } = opened;
  const choice = configOptions?.find(({ category, id }) => category === "model" || id === "model");
  if (choice) await agent.request(session.setConfigOption, { sessionId, configId: choice.id, value: model });
  // The method that came before configuration options.
  else await agent.request("session/set_model", { sessionId, modelId: model });
}

/**
 * Gives the agent at the other end of `stream` one prompt, and `print`s what happens.
 * Rejects if the connection ends before the agent has answered.
 */
export async function converse(stream: acp.Stream, job: Job, print: (record: object) => void): Promise<void> {
  const given = [job.cwd, ...(job.extraDirectories ?? [])];
  const real = await Promise.all(given.map(async (path) => (await unlessMissing(realpath(path))) ?? path));
  let stage: Stage = "initialize";
  let prompted: string | undefined;

  async function ask(agent: acp.ClientContext): Promise<void> {
    const { protocolVersion, agentCapabilities: can = {} } = await agent.request(acp.methods.agent.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION) throw refusal(`The agent speaks ACP version ${protocolVersion}.`);
    stage = job.conversation ? "continue" : "open";
    const opened = await open(agent, job, can);
    const { sessionId } = opened;
    if (can.loadSession || can.sessionCapabilities?.resume) print({ acp: "session", id: sessionId });
    stage = "model";
    if (job.model !== undefined) await chooseModel(agent, opened, job.model);
    stage = "prompt";
    prompted = sessionId;
    const instructions = job.systemPrompt && !can.sessionCapabilities?.systemPrompt ? `${job.systemPrompt}\n\n` : "";
    const prompt = [{ type: "text" as const, text: instructions + job.prompt }];
    print({ acp: "done", response: await agent.request(session.prompt, { sessionId, prompt }) });
  }

  const client = acp
    .client({ name: "dogged" })
    .onNotification(acp.methods.client.session.update, ({ params }) => {
      // Loading a session replays its history, and a subagent's session is not the answer.
      if (params.sessionId === prompted) print({ acp: "update", update: params.update });
    })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => {
      const option = answerPermission(params, job, [...given, ...real]);
      const { toolCallId, title, kind } = params.toolCall;
      print({ acp: "permission", toolCallId, title, kind, granted: option?.kind === "allow_once" });
      return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
    });

  try {
    await client.connectWith(stream, ask);
  } catch (error) {
    if (!(error instanceof acp.RequestError)) throw error;
    const message = error.data === undefined ? messageOf(error) : `${messageOf(error)} ${JSON.stringify(error.data)}`;
    print({ acp: "error", stage, code: error.code, message });
  }
}
