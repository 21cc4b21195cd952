import { fileURLToPath } from "node:url";
import type { AgentLaunch, AgentRequest } from "@dogged/core";
import type { Job } from "./acp/job.js";
import { usableServers } from "./launch/request.js";

/** Starts the ACP agent `program` behind the bridge, which alone loads the ACP SDK. */
export function bridged(
  request: AgentRequest,
  { program, args }: Pick<AgentLaunch, "program" | "args">,
  choices: Pick<Job, "model" | "grant">,
): AgentLaunch {
  const job: Job = {
    program,
    args: [...args],
    cwd: request.cwd,
    prompt: request.prompt,
    systemPrompt: request.systemPrompt,
    sessionId: request.conversation?.id,
    servers: usableServers(request).map(([name, server]) => ({ name, ...server })),
    extraDirectories: request.extraDirectories ?? [],
    ...choices,
  };
  return {
    program: process.execPath,
    args: [fileURLToPath(new URL("../dist/acp-bridge-main.js", import.meta.url))],
    env: { PWD: request.cwd },
    stdin: JSON.stringify(job),
  };
}
