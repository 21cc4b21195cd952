// An entry of its own, so that a process that parses nothing does not load zod.
import { z } from "zod";
import type { ProcessIdentity } from "./process-identity.js";

export const processIdentitySchema: z.ZodType<ProcessIdentity> = z.object({
  host: z.string(),
  boot: z.string(),
  pid: z.int().positive(),
  start: z.string(),
});
