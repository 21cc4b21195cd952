import { resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import type { Launch } from "./protocol.js";
import type { ProcessSpec } from "./types.js";

const DEFAULT_GRACE_MS = 3000;

const specSchema = z.object({
  program: z.string().min(1),
  args: z.array(z.string()),
  cwd: z.string().min(1),
  env: z.record(z.string(), z.string().optional()),
  stdin: z.string().optional(),
  timeoutMs: z.number().nonnegative().optional(),
  graceMs: z.number().nonnegative().default(DEFAULT_GRACE_MS),
});

/** Checks a spec, and settles whatever depends on the caller's working directory. */
export function launchOf(spec: ProcessSpec): Launch {
  const timeoutMs = spec?.timeoutMs === Number.POSITIVE_INFINITY ? undefined : spec?.timeoutMs;
  // The copy is for `process.env`, which is not a plain object.
  const parsed = specSchema.safeParse({ ...spec, timeoutMs, env: spec?.env && { ...spec.env } });
  if (!parsed.success) {
    const faults = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
    throw new DoggedError("invalid-process-spec", `The process spec is not valid. ${faults.join("; ")}`, {
      hint: 'Pass, for example, { program: "npm", args: ["test"], cwd: ".", env: process.env }.',
      cause: parsed.error,
    });
  }
  const cwd = resolve(parsed.data.cwd);
  return { ...parsed.data, cwd, env: { ...parsed.data.env, PWD: cwd } };
}
