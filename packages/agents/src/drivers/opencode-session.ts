import type { AgentDriver } from "@dogged/core";
import { launchSessionBridge } from "../session-bridge.js";
import { FULLY_CAPABLE } from "./capabilities.js";
import { opencodeSessionReader } from "./opencode-session-reader.js";

/** A child session of a running OpenCode, which Dogged's plugin looks after. Calls wait while there is none. */
export const opencodeSessionDriver: AgentDriver = {
  name: "opencode-session",
  // The plugin offers a goal's worker tools itself, which stands for `mcp`.
  capabilities: { ...FULLY_CAPABLE, compaction: true },
  unavailable: async ({ model }) =>
    model === undefined || /^[^/]+\/./.test(model)
      ? undefined
      : { message: `OpenCode has no model "${model}".`, hint: "Name it as provider/model: see `opencode models`." },
  sandboxNeeds: async () => ({
    refusal: {
      message: "Its turns run inside OpenCode's own process.",
      hint: "Name the agent opencode, which runs as a process of its own.",
    },
  }),
  launch: launchSessionBridge,
  reader: opencodeSessionReader,
};
