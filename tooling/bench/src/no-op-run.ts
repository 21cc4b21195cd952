import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createRuntime, findProject, type Outcome, type RunKind, type StepType } from "@dogged/core";
import { z } from "zod";

const shapeSchema = z.object({ steps: z.number(), together: z.boolean() });
type Shape = z.infer<typeof shapeSchema>;

const noOp: StepType<null, null> = { name: "no-op", input: z.null(), result: z.null(), run: async () => null };

const kind: RunKind<Shape, null> = {
  name: "no-ops",
  input: shapeSchema,
  event: z.never(),
  stateVersion: 1,
  prepare: async (request) => ({ input: shapeSchema.parse(request), title: "No-ops", writes: false }),
  initial: () => null,
  reduce: () => null,
  async drive(run): Promise<Outcome> {
    const { steps, together } = run.input;
    const step = (index: number): Promise<null> => run.step({ step: `step-${index}`, attempt: 1 }, noOp, null);
    if (together) await Promise.all(Array.from({ length: steps }, (_, index) => step(index)));
    else for (let index = 0; index < steps; index++) await step(index);
    return { status: "succeeded" };
  },
};

/** Gives a function that creates and drives one run of steps that do nothing, with full durability. */
export async function noOpRun(directory: string): Promise<(shape: Shape) => Promise<void>> {
  const root = join(directory, "project");
  mkdirSync(root, { recursive: true });
  const project = await findProject(root, { DOGGED_HOME: join(directory, "home") });
  const runtime = createRuntime({ project, plugins: [{ name: "no-ops", runKinds: [kind], stepTypes: [noOp] }] });
  return async (request) => {
    const { status, message } = await (await runtime.start({ kind: kind.name, request })).done;
    if (status !== "succeeded") throw new Error(`The run is ${status}: ${message}`);
  };
}
