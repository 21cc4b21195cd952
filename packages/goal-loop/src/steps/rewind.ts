import { type Rewound, rewindFiles, rewoundSchema, type StepType } from "@dogged/core";
import { z } from "zod";
import { workSnapshots } from "./work-snapshots.js";

const inputSchema = z.object({ directory: z.string(), tree: z.string() });

/** Rewinds the directory that holds a goal's work. */
export const rewindStep: StepType<z.infer<typeof inputSchema>, Rewound> = {
  name: "goal-rewind",
  input: inputSchema,
  result: rewoundSchema,
  run: ({ directory, tree }, attempt) => rewindFiles(workSnapshots(attempt, directory), tree, attempt),
  summarize: ({ changes }) => ({ status: "succeeded", changed: changes.map(({ path }) => path) }),
};
