import { z } from "zod";

const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

// For the shell of every agent and command. `hold NAME` returns once the test has opened that gate, or has ended.
// `timeOut` reports a timeout, for a test in which the agent must get its work done first, however slow the machine.
export const PRELUDE = String.raw`
mark() { echo "$$" >> "$CONTROL/$1"; }
count() { wc -l < "$CONTROL/$1" | tr -d ' '; }
hold() { while [ ! -e "$CONTROL/$1" ] && [ -d "$CONTROL" ]; do sleep 0.02; done; }
fail() { printf '{"outcome":"%s"%s}\n' "$1" "$2"; exit 1; }
timeOut() { fail timeout ',"endedBy":"timeout"'; }
spend() { printf '{"usage":{"input":0,"output":%s,"cacheRead":0,"cacheWrite":0}}\n' "$1"; }
`;

/** Runs the agent's command in a shell. A JSON line sets fields of the report, and any other line is the answer. */
const driver = {
  name: "command",
  capabilities: { conversation: true, tokens: "final" },
  unavailable: async () => undefined,
  launch: async ({ agent, prompt, conversation }) => ({
    program: "/bin/sh",
    args: ["-c", PRELUDE + agent.command],
    env: { CONVERSATION: conversation?.id ?? "" },
    stdin: prompt,
  }),
  reader(request, { conversationId }) {
    const report = { text: "", usage: NO_USAGE, conversation: request.conversation ?? { id: conversationId } };
    return {
      read(line) {
        Object.assign(report, /^\{"(outcome|usage)"/.test(line) ? JSON.parse(line) : { text: line });
        return [];
      },
      finish: ({ code }) => ({ outcome: code === 0 ? (report.text ? "ok" : "empty-output") : "crashed", ...report }),
    };
  },
};

export function profileOf(command, ...fallbacks) {
  const choice = (each, index) => ({ name: `agent-${index}`, driver: "command", command: each });
  const [agent, ...others] = [command, ...fallbacks].map(choice);
  return { agent, fallbacks: others, skills: [], warnings: [] };
}

async function runItem(core, run, step, { agent, fallbacks = [], sh, child, ...task }) {
  if (agent)
    return core.runAgentTask(run, { step, prompt: "Do it.", profile: profileOf(agent, ...fallbacks), ...task });
  if (sh) return core.runCommandTask(run, { step, command: PRELUDE + sh, ...task });
  for (let attempt = 1; ; attempt++) {
    const isOld = run.finishedAt({ step, attempt }) !== undefined;
    const result = await run.step({ step, attempt }, core.childStep, { kind: "plan", name: step, request: child });
    if (result.status === "succeeded") return { ok: true, text: result.view.texts.join() };
    if (!isOld && result.status !== "paused") return { ok: false, failure: { ...result, category: result.reason } };
  }
}

async function drivePlan(core, run) {
  const texts = [];
  for (const [stage, items] of run.input.stages.entries()) {
    const settled = await Promise.allSettled(
      items.map((item, index) => runItem(core, run, `s${stage}-${index}`, item)),
    );
    for (const each of settled) if (each.status === "rejected") throw each.reason;
    const { failure } = settled.find(({ value }) => !value.ok)?.value ?? {};
    const status = { budget: "budget-limited", "merge-conflict": "blocked" }[failure?.category] ?? "failed";
    if (failure) return { status, reason: failure.category, message: failure.message };
    texts.push(...settled.map(({ value }) => value.text));
  }
  run.record({ type: "plan.ended", texts });
  return { status: "succeeded" };
}

/** A run kind whose request lists stages of agents, commands and child runs. `overrides` replace parts of the kind. */
export function planPlugin(core, overrides = {}, stepTypes = []) {
  const kind = {
    name: "plan",
    input: z.object({ stages: z.array(z.array(z.any())).default([]), writes: z.boolean().default(true) }),
    event: z.discriminatedUnion("type", [
      z.strictObject({ type: z.literal("plan.ended"), texts: z.array(z.string()) }),
      z.strictObject({ type: z.literal("plan.told"), text: z.string() }),
    ]),
    stateVersion: 1,
    prepare: async (request) => ({ input: request, title: "A plan", writes: request.writes ?? true }),
    initial: () => ({ texts: [], told: [] }),
    reduce: (data, event) =>
      event.type === "plan.ended" ? { ...data, texts: event.texts } : { ...data, told: [...data.told, event.text] },
    command: (_state, { type, text }) =>
      type === "send" ? { events: [{ type: "plan.told", text }], wake: true } : undefined,
    view: (state) => state.data,
    drive: (run) => drivePlan(core, run),
    ...overrides,
  };
  return { name: "plan", runKinds: [kind], drivers: [driver], stepTypes };
}
