import type { AgentDriver } from "@dogged/core";
import { acpDriver } from "./acp.js";
import { claudeDriver } from "./claude.js";
import { codexDriver } from "./codex.js";
import { commandDriver } from "./command.js";
import { geminiDriver } from "./gemini.js";
import { opencodeDriver } from "./opencode.js";
import { piDriver } from "./pi.js";

export { acpDriver, claudeDriver, codexDriver, commandDriver, geminiDriver, opencodeDriver, piDriver };

export const builtInDrivers: readonly AgentDriver[] = [
  commandDriver,
  piDriver,
  opencodeDriver,
  codexDriver,
  claudeDriver,
  geminiDriver,
  acpDriver,
];
