import { systemClock } from "@dogged/system";
import { type Hooks, loadPlugin, type PluginInput } from "./plugin.js";

export default {
  id: "dogged",
  server: async (input: PluginInput, options?: unknown): Promise<Partial<Hooks>> =>
    loadPlugin(input, options, { env: process.env, clock: systemClock }) ?? {},
};
