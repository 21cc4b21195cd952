import { listTool, logsTool, statusTool } from "./read-tools.js";
import { rerunTool } from "./rerun-tool.js";
import { goalTool, runTool } from "./start-tools.js";
import {
  approveTool,
  cancelTool,
  clearTool,
  nudgeTool,
  pauseTool,
  rejectTool,
  resumeTool,
  sendTool,
} from "./steer-tools.js";
import type { OwnerTool } from "./tool.js";
import { waitTool } from "./wait-tool.js";

/** What a host offers to its chats. Offer none where `isWorker(env)`; they refuse to work there in any case. */
export const ownerTools: readonly OwnerTool[] = [
  goalTool,
  runTool,
  listTool,
  statusTool,
  logsTool,
  waitTool,
  sendTool,
  pauseTool,
  resumeTool,
  nudgeTool,
  cancelTool,
  clearTool,
  approveTool,
  rejectTool,
  rerunTool,
];
