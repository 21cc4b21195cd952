// Adds one to a shared counter for ever, and prints each value that it was told is saved.
import { writeSync } from "node:fs";
import { z } from "zod";
import { openCheckpoint } from "../dist/index.js";

const counter = openCheckpoint(process.argv[2], { schema: z.number(), version: 1 });
for (;;) {
  const { value = 0, revision = 0 } = (await counter.load()) ?? {};
  const { saved } = await counter.save(value + 1, { expectedRevision: revision });
  if (saved) writeSync(1, `${value + 1}\n`);
}
