import { isWorker, projectTools } from "@dogged/sdk";
import { systemClock } from "@dogged/system";
import { type Hooks, loadPlugin, type PluginInput } from "./plugin.js";

export default {
  id: "dogged",
  async server(input: PluginInput, options?: unknown): Promise<Partial<Hooks>> {
    const { env } = process;
    const tools = isWorker(env) ? [] : await projectTools({ cwd: input.directory, env });
    return loadPlugin(input, options, { env, clock: systemClock, tools }) ?? {};
  },
};
