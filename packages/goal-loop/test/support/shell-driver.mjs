import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// `hold GATE` returns once the test has opened that gate, or is over.
export const HOLD = `
hold() { : > "$CONTROL/at-$1"; while [ ! -e "$CONTROL/open-$1" ] && [ -d "$CONTROL" ]; do sleep 0.05; done; }
`;
// `timeOut` reports a timeout, for a test in which the agent must get its work done first, however slow the machine.
const PRELUDE = String.raw`${HOLD}
claim() { echo "I did it."; echo "GOAL: complete"; }
spend() { echo "@{\"tokens\":$1}"; }
timeOut() { echo '@{"outcome":"timeout","endedBy":"timeout"}'; exit 1; }
fail() { echo "@{\"outcome\":\"$1\",\"retryAt\":$(($2 + 0))}"; exit 1; }
`;

const usageOf = (input) => ({ input, output: 0, cacheRead: 0, cacheWrite: 0, cost: input / 1000 });

function reader(request, conversationId, can) {
  const lines = [];
  let [tokens, failure] = [0, undefined];
  return {
    read(line) {
      const note = line.startsWith('@{"') ? JSON.parse(line.slice(1)) : undefined;
      if (!note) lines.push(line);
      if (note?.outcome) failure = note;
      tokens += note?.tokens ?? 0;
      return note?.tokens ? [{ type: "usage", usage: usageOf(note.tokens) }] : [];
    },
    finish({ code }) {
      const text = lines.join("\n");
      const conversation = can.conversation ? (request.conversation ?? { id: conversationId }) : undefined;
      const report = { text, usage: usageOf(tokens), conversation };
      if (failure) return { ...report, ...failure };
      if (code !== 0) return { ...report, outcome: "crashed", error: `exit code ${code}`, permanent: code === 127 };
      return { ...report, outcome: text.trim() ? "ok" : "empty-output" };
    },
  };
}

/** Runs the agent's command in a shell, where `$CALL` counts the run's calls. Each request is kept for the test. */
function shellDriver(name, can, compaction = false) {
  const metered = can ? "live" : "none";
  const capabilities = {
    ...{ model: true, readOnly: can, noTools: can, conversation: can, mcp: can, compaction },
    ...{ tokens: metered, cost: metered, toolEvents: false, modelTurns: false },
  };
  return {
    name,
    capabilities,
    unavailable: async (agent) =>
      agent.command === "not-installed" ? { message: "It is not installed.", hint: "Install it." } : undefined,
    async launch(request, { env }) {
      const prefix = `request.${env.DOGGED_RUN_ID}.`;
      const call = readdirSync(env.CONTROL).filter((file) => file.startsWith(prefix)).length + 1;
      writeFileSync(join(env.CONTROL, prefix + call), JSON.stringify(request));
      const args = ["-c", PRELUDE + request.agent.command];
      return { program: "sh", args, env: { CALL: String(call), ACCESS: request.access }, stdin: request.prompt };
    },
    reader: (request, { conversationId }) => reader(request, conversationId, capabilities),
  };
}

/** `command` can do nothing but answer. `able` has conversations, MCP, usage and modes of access, and `compacting` compacts too. */
export const shellPlugin = {
  name: "shell",
  drivers: [shellDriver("command", false), shellDriver("able", true), shellDriver("compacting", true, true)],
};
