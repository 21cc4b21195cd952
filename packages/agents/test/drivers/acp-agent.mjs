// An ACP agent that behaves as its argument, a JSON plan, says. It answers with what it was told.
import { createInterface } from "node:readline";

const { can = {}, configOptions, asks = [], stopReason = "end_turn", errors = {}, exit } = JSON.parse(process.argv[2]);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (change, sessionId = "s1") => send({ method: "session/update", params: { sessionId, update: change } });
const say = (text, sessionId) =>
  update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } }, sessionId);
const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const told = { answers: [] };
let onAnswer;

async function prompt() {
  if (exit) process.exit(exit);
  for (const [index, ask] of asks.entries()) {
    const toolCall = { toolCallId: `call-${index}`, title: "A tool", ...ask };
    update({ sessionUpdate: "tool_call", ...toolCall });
    send({ id: index, method: "session/request_permission", params: { sessionId: "s1", toolCall, options } });
    const { optionId } = await new Promise((resolve) => {
      onAnswer = resolve;
    });
    told.answers.push(optionId);
    const status = optionId === "allow_once" ? "completed" : "failed";
    update({ sessionUpdate: "tool_call_update", toolCallId: toolCall.toolCallId, status });
  }
  say("A subagent's words.", "s2");
  say(JSON.stringify(told));
  return { stopReason };
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: can }),
  "session/new": () => ({ sessionId: "s1", configOptions }),
  "session/load": () => say("An old answer.") ?? {},
  "session/prompt": prompt,
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) return onAnswer(result.outcome);
  told[method] = params;
  send(errors[method] ? { id, error: errors[method] } : { id, result: (await methods[method]?.()) ?? {} });
});
