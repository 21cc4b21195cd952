import type { AgentDriver } from "@dogged/core";
import { commandDriver } from "./command.js";
import { piDriver } from "./pi.js";

export const builtInDrivers: readonly AgentDriver[] = [commandDriver, piDriver];
