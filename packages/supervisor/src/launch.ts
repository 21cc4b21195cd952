import { resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";

type Environment = Readonly<Record<string, string | undefined>>;

// One pass by hand: reading `process.env` is slow, and a schema for records would copy it twice more.
const envSchema = z
  .custom<Environment>((env) => typeof env === "object" && env !== null, "expected an object")
  .transform((env, context) => {
    const copy: Record<string, string> = {};
    for (const [name, value] of Object.entries(env)) {
      if (typeof value === "string") copy[name] = value;
      else if (value !== undefined) context.addIssue({ code: "custom", path: [name], message: "expected a string" });
    }
    return copy;
  });

const argsSchema = z.array(z.string()).readonly();
const specSchema = z.object({
  /** A path, or a name to look up in the `PATH` of `env`. No shell is involved. */
  program: z.string().min(1),
  args: argsSchema,
  cwd: z.string().min(1),
  /** The whole environment, apart from `PWD`, which is set to `cwd`. It is never written to disk. */
  env: envSchema,
  /** All that the process can read from its standard input. Default: nothing. */
  stdin: z.string().optional(),
  /** Enforced by the keeper, also when no caller is alive. */
  timeoutMs: z.number().nonnegative().optional(),
  /** How long the tree has between SIGTERM and SIGKILL. Default: 3000. */
  graceMs: z.number().nonnegative().default(3000),
  /**
   * A Node script that stands in for `onEnd`. The keeper runs it when the process has ended and the caller is gone or
   * suspended, and any other caller gets the result only after that. Both may run.
   */
  followUp: z.object({ script: z.string().min(1), args: argsSchema }).optional(),
});
export type ProcessSpec = Readonly<z.input<typeof specSchema>>;
/** A spec that was checked, with its defaults. */
export type Launch = z.output<typeof specSchema>;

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
