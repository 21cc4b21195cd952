import {
  type Decision,
  type Outcome,
  type Prepared,
  parseInput,
  type RunKind,
  runCommandTask,
} from "@dogged/core/plugin";
import { z } from "zod";

const inputSchema = z.object({ command: z.string(), rounds: z.int().positive() });
const amendmentsSchema = z.strictObject({ rounds: z.int().positive().optional() });

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("soak.ran"), passed: z.boolean() }),
  z.object({ type: z.literal("soak.excused"), reason: z.string() }),
  z.object({ type: z.literal("soak.extended"), rounds: z.number() }),
]);

type Input = z.infer<typeof inputSchema>;
type Event = z.infer<typeof eventSchema>;

interface Soak {
  rounds: number;
  done: number;
  /** The last round failed, and nobody has excused that yet. */
  failing: boolean;
  readonly excuses: string[];
}

/** Runs a command many times, to find a test that fails only now and then. A failure waits for a person. */
export const soakKind: RunKind<Input, Soak, Event> = {
  name: "soak",
  input: inputSchema,
  event: eventSchema,
  stateVersion: 1,
  async prepare(request): Promise<Prepared<Input>> {
    const input = inputSchema.parse(request);
    return { input, title: `Soak ${input.command}`, writes: true };
  },
  initial: ({ rounds }) => ({ rounds, done: 0, failing: false, excuses: [] }),
  reduce(data, event): Soak {
    if (event.type === "soak.ran") return { ...data, done: data.done + 1, failing: !event.passed };
    if (event.type === "soak.extended") return { ...data, rounds: event.rounds };
    return { ...data, failing: false, excuses: [...data.excuses, `round ${data.done}: ${event.reason}`] };
  },
  async drive(run): Promise<Outcome> {
    for (;;) {
      const { done, rounds, failing } = run.state.data;
      if (failing) return { status: "blocked", reason: "round-failed", message: `Round ${done} failed.` };
      if (done >= rounds) return { status: "succeeded", message: `All ${done} rounds are done.` };
      const task = { step: `round-${done + 1}`, label: `round ${done + 1}`, command: run.input.command };
      const { ok } = await runCommandTask(run, { ...task, snapshot: true });
      run.record({ type: "soak.ran", passed: ok });
    }
  },
  command({ data }, { type, reason }): Decision<Event> | undefined {
    if (type !== "excuse" || !data.failing) return undefined;
    return { events: [{ type: "soak.excused", reason: String(reason) }], wake: true };
  },
  async resume(_state, { amendments = {} }): Promise<Event[]> {
    const { rounds } = parseInput(amendmentsSchema, amendments, "A soak takes only --rounds.");
    return rounds === undefined ? [] : [{ type: "soak.extended", rounds }];
  },
  overview: ({ data: { done, rounds, failing, excuses } }) => ({
    progress: `rounds: ${done}/${rounds}`,
    actions: failing ? ["excuse"] : [],
    facts: [{ name: "excused", text: excuses.join("\n"), isResult: true }],
  }),
  describe: (event) => (event.type === "soak.ran" ? `a round ${event.passed ? "passed" : "failed"}` : undefined),
};
