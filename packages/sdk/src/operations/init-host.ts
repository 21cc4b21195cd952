import { z } from "zod";
import { defineOperation } from "../operation.js";

export const initHost = defineOperation({
  name: "initHost",
  description: "Give, or write, the settings that put Dogged into an agent. The rest of the file is kept.",
  input: z.strictObject({
    host: z.enum(["opencode", "pi", "claude", "codex"]),
    write: z.boolean().optional(),
    global: z.boolean().optional().describe("In the user's own settings, not the project's"),
    command: z.array(z.string().min(1)).min(1).optional().describe('What starts Dogged. Default: ["dogged"]'),
    from: z.string().min(1).optional().describe("The plugin's or extension's absolute folder, in place of npm"),
  }),
  async run(request, { runtime: { host } }) {
    const { setUpHost } = await import("../set-up/hosts.js");
    return setUpHost(request, host.project.root, host.env);
  },
});
