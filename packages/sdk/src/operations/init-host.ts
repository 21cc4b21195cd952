import { defineOperation } from "@dogged/core";
import { installed } from "@dogged/errors";
import { z } from "zod";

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
  callers: ["person", "step"],
  command: false,
  async run(request, { runtime: { host } }) {
    const { setUpHost } = await installed(import("../set-up/hosts.js"));
    return setUpHost(request, host.project.root, host.env);
  },
  render: ({ status, file, snippet, next }) =>
    ({
      printed: `Add this to ${file}, or run this command again with --write:\n\n${snippet}\n${next}`,
      written: `Added Dogged to ${file}.\n${next}`,
      present: `${file} has an entry for Dogged already, and is left as it is.`,
    })[status],
});
