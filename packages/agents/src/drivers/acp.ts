import type { AgentDriver } from "@dogged/core";
import { bridged } from "../acp-bridge.js";
import { needsShellCommand, shellCommand } from "../launch/programs.js";
import { acpReader } from "./acp-reader.js";
import { BARELY_CAPABLE } from "./capabilities.js";

/** Any agent that speaks the Agent Client Protocol on stdio. */
export const acpDriver: AgentDriver = {
  name: "acp",
  // The protocol obliges an agent neither to ask before it acts nor to report what it spent.
  capabilities: { ...BARELY_CAPABLE, conversation: true, mcp: true, toolEvents: true },
  unavailable: needsShellCommand("opencode acp"),
  launch: async (request) =>
    bridged(request, { ...shellCommand(request.agent), model: request.agent.model, grant: request.access }),
  reader: (request) => acpReader(request),
};
