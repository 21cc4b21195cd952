import { fileURLToPath } from "node:url";
import type { AgentLaunch, AgentRequest } from "@dogged/core";
import type { Job } from "./acp/job.js";
import { usableServers } from "./launch/request.js";

/** Starts the ACP agent `start.program` behind the bridge, which alone loads the ACP SDK. */
export function bridged(request: AgentRequest, start: Pick<Job, "program" | "args" | "model" | "grant">): AgentLaunch {
  const { cwd, prompt, systemPrompt, conversation, extraDirectories } = request;
  const servers = usableServers(request).map(([name, server]) => ({ name, ...server }));
  const job: Job = { ...start, cwd, prompt, systemPrompt, conversation, extraDirectories, servers };
  return {
    program: process.execPath,
    args: [fileURLToPath(new URL("../dist/acp-bridge-main.js", import.meta.url))],
    env: { PWD: cwd },
    stdin: JSON.stringify(job),
  };
}
