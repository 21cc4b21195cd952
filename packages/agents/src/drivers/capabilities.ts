import type { AgentDriver } from "@dogged/core";

/** A program that can do all that is asked, and tells all as it happens. A driver names where its own falls short. */
export const FULLY_CAPABLE: AgentDriver["capabilities"] = {
  model: true,
  readOnly: true,
  noTools: true,
  conversation: true,
  mcp: true,
  tokens: "live",
  cost: "live",
  toolEvents: true,
  modelTurns: true,
};

/** A program of which nothing is known but that it can be told a model. */
export const BARELY_CAPABLE: AgentDriver["capabilities"] = {
  model: true,
  readOnly: false,
  noTools: false,
  conversation: false,
  mcp: false,
  tokens: "none",
  cost: "none",
  toolEvents: false,
  modelTurns: false,
};
