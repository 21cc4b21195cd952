import { SCRIPTED_USAGE } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, PROGRAMS, steps } from "../src/index.js";
import { cancelAtEnd, cli, offers } from "./mcp-and-pi.js";

test.each(["pi", "codex", "claude"] as const)(
  "with a worker cap of 1, %s delegates without a deadlock",
  async (name) => {
    const program = PROGRAMS[name];
    const call = (tool: string, args: object) => ({ tool: { name: program.mcpTool("dogged", tool), args } });
    const worker = steps(call("delegate", { task: "Write done.txt." }), { text: "GOAL: complete" });
    const delegate = steps({ tool: program.shell("echo yes > done.txt") }, { text: "The delegate wrote it." });
    const sandbox = await agentSandbox(
      name,
      {
        script: (request) => (offers(request, "complete_goal") ? worker : delegate)(request),
        files: { ".dogged/config.yaml": "maxWorkers: 1\nnesting: { enabled: true }\n" },
      },
      onTestFinished,
    );
    cancelAtEnd(sandbox);

    const goal = await cli(sandbox, "goal", "Create done.txt", "--check", "cat done.txt", "--agent", name);

    const { requests } = sandbox.model;
    expect(goal).toMatchObject({
      status: "succeeded",
      turns: 1,
      calls: 2,
      usage: { output: 4 * SCRIPTED_USAGE.output },
    });
    expect(requests.map((request) => offers(request, "delegate"))).toEqual([true, false, false, true]);
    expect(requests.at(-1)?.messages.findLast(({ role }) => role === "tool")?.text).toContain("The delegate wrote it.");
  },
);
