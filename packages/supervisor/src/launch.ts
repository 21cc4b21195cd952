import { resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import type { Launch } from "./protocol.js";
import type { ProcessSpec } from "./types.js";

const DEFAULT_GRACE_MS = 3000;

// One pass by hand: reading `process.env` is slow, and a schema for records would copy it twice more.
const envSchema = z
  .custom<object>((env) => typeof env === "object" && env !== null, "expected an object")
  .transform((env, context) => {
    const copy: Record<string, string> = {};
    for (const [name, value] of Object.entries(env)) {
      if (typeof value === "string") copy[name] = value;
      else if (value !== undefined) context.addIssue({ code: "custom", path: [name], message: "expected a string" });
    }
    return copy;
  });

const specSchema = z.object({
  program: z.string().min(1),
  args: z.array(z.string()),
  cwd: z.string().min(1),
  env: envSchema,
  stdin: z.string().optional(),
  timeoutMs: z.number().nonnegative().optional(),
  graceMs: z.number().nonnegative().default(DEFAULT_GRACE_MS),
  followUp: z.object({ script: z.string().min(1), args: z.array(z.string()) }).optional(),
});

/** Checks a spec, and settles whatever depends on the caller's working directory. */
export function launchOf(spec: ProcessSpec): Launch {
  const timeoutMs = spec?.timeoutMs === Number.POSITIVE_INFINITY ? undefined : spec?.timeoutMs;
  const parsed = specSchema.safeParse({ ...spec, timeoutMs });
  if (!parsed.success) {
    const faults = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
    throw new DoggedError("invalid-process-spec", `The process spec is not valid. ${faults.join("; ")}`, {
      hint: 'Pass, for example, { program: "npm", args: ["test"], cwd: ".", env: process.env }.',
      cause: parsed.error,
    });
  }
  const cwd = resolve(parsed.data.cwd);
  parsed.data.env.PWD = cwd;
  return { ...parsed.data, cwd };
}
