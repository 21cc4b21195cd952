const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

// Shell functions for a fake agent. `hold NAME` returns once the test has created that file, or removed the workspace.
const PRELUDE = String.raw`
cat > "prompt.$(printf . >> starts; wc -c < starts | tr -d ' ')"
say() { printf '{"type":"text","text":"%s"}\n' "$1"; }
tool() { printf '{"type":"tool-started","id":"%s","name":"bash","detail":"%s"}\n' "$1" "$2"; }
untool() { printf '{"type":"tool-finished","id":"%s","ok":true}\n' "$1"; }
turn() { echo '{"type":"model-turn"}'; }
spend() { printf '{"type":"usage","usage":{"input":%s,"output":0,"cacheRead":0,"cacheWrite":0,"cost":0.5}}\n' "$1"; }
answer() { printf 'ANSWER %s\n' "$1"; }
hold() { while [ ! -e "$1" ] && [ -e starts ]; do sleep 0.02; done; }
`;

/** Runs the agent's command in a shell, and reads events as they are printed. `ANSWER text` ends the stream. */
export function fakeDriver(capabilities = {}) {
  return {
    name: "fake",
    capabilities: { conversation: true, toolEvents: true, modelTurns: true, tokens: "live", ...capabilities },
    unavailable: async () => undefined,
    launch: async (request) => ({
      program: "sh",
      args: ["-c", PRELUDE + request.agent.command],
      env: { CONVERSATION: request.conversation?.id ?? "" },
      stdin: request.prompt,
    }),
    reader(request, { conversationId }) {
      let text;
      let usage = NO_USAGE;
      return {
        read(line) {
          if (line.startsWith("ANSWER ")) text = line.slice("ANSWER ".length);
          if (!/^\{.*\}$/.test(line)) return [];
          const event = JSON.parse(line);
          if (event.type === "usage") usage = { ...usage, input: usage.input + event.usage.input };
          return [event];
        },
        finish({ code }) {
          const report = { text: text ?? "", usage, conversation: request.conversation ?? { id: conversationId } };
          if (text === undefined) return { ...report, outcome: "crashed", error: `No answer; exit code ${code}.` };
          return { ...report, outcome: text === "" ? "empty-output" : "ok" };
        },
      };
    },
  };
}
