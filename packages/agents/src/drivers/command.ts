import {
  type AgentDriver,
  type AgentEvent,
  type AgentExit,
  type AgentReader,
  type AgentReport,
  NO_USAGE,
  plainText,
} from "@dogged/core";
import { needsShellCommand, shellCommand } from "../launch/programs.js";
import { promptWithInstructions } from "../launch/request.js";
import { Answer } from "../output/answer.js";
import { answered, died } from "../output/ending.js";
import { BARELY_CAPABLE } from "./capabilities.js";

function commandReader(): AgentReader {
  const answer = new Answer();
  let first = true;
  return {
    read(line: string): readonly AgentEvent[] {
      if (!first) answer.add("\n");
      answer.add(first ? line.replace(/^\uFEFF/, "") : line);
      first = false;
      return [{ type: "text", text: `${line}\n` }];
    },
    finish(exit: AgentExit): AgentReport {
      if (exit.code === 0) return { ...answered(answer.text), usage: NO_USAGE };
      // A program's last words are about its own failure. What came before may be any tool's.
      const lastLine = plainText(exit.stderr).trimEnd().split("\n").at(-1) ?? "";
      return { ...died(exit, lastLine), usage: NO_USAGE };
    },
  };
}

/** Any program as an agent: the prompt arrives on stdin, and stdout is the answer. */
export const commandDriver: AgentDriver = {
  name: "command",
  capabilities: BARELY_CAPABLE,
  unavailable: needsShellCommand("./my-agent.sh"),
  launch: async (request) => ({
    ...shellCommand(request.agent),
    env: { PWD: request.cwd, DOGGED_ACCESS: request.access, DOGGED_MODEL: request.agent.model ?? "" },
    stdin: promptWithInstructions(request),
  }),
  reader: commandReader,
};
