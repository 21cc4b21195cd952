import { defineOperation, type OperationContext, steeringShape } from "@dogged/core/plugin";
import { z } from "zod";

/** The config's `example:` key. */
export const settingsSchema = z.object({ command: z.string().min(1).default("npm test") });

/** The command `dogged soak`, the method `dogged.soak`, the tool `dogged_soak` and a button beside the list of runs. */
export const soak = defineOperation({
  name: "soak",
  description: "Run the tests many times, to find one that fails only now and then.",
  input: z.object({ rounds: z.int().positive().default(10).describe("How often to run them") }),
  callers: ["person", "chat", "page"],
  amendable: ["rounds"],
  command: { examples: ["soak --rounds 50 --detach"] },
  start: ({ rounds }, { config }: OperationContext<z.infer<typeof settingsSchema>>) => ({
    kind: "soak",
    request: { command: config.command, rounds },
  }),
});

/** Neither a chat nor the run's own command can excuse a failure. */
export const excuse = defineOperation({
  name: "excuse",
  description: "Accept a soak's failed round, and go on.",
  input: z.object({ ...steeringShape, reason: z.string().min(1).describe("Why it does not count") }),
  runField: "id",
  callers: ["person", "page"],
  run: ({ id, reason, requestId }, { steer }) => steer(id, { type: "excuse", reason }, requestId),
  render: ({ id }) => `Excused. ${id} goes on.`,
});
