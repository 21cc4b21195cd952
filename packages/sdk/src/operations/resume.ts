import {
  defineOperation,
  type FieldOptions,
  limitSettingsSchema,
  type OperationDefinition,
  runIdSchema,
  toLimits,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { assertNotStep } from "../operation.js";

const ownShape = {
  id: runIdSchema,
  limits: limitSettingsSchema.optional(),
  keep: z.boolean().optional().describe("Settle merge conflicts: your files stay as they are"),
  undo: z.boolean().optional().describe("Put back the changed files that the run has stopped to ask about"),
  queue: z.boolean().optional().describe("If another run is at work in the workspace, wait until it has stopped"),
};

type Resume = OperationDefinition<"resume", z.ZodObject<typeof ownShape, z.core.$loose>, unknown, SessionContext> & {
  readonly drive: unknown;
};

/** A default is for a new run. On a resume, what is left out stays as it is. */
function withoutDefault(field: z.ZodType): z.ZodType {
  const isWrapped = field instanceof z.ZodDefault || field instanceof z.ZodOptional || field instanceof z.ZodPrefault;
  return isWrapped ? withoutDefault(field.unwrap() as z.ZodType) : field;
}

/** `resume`, which also takes the fields that these operations call `amendable`. */
export function resumeWith(definitions: readonly OperationDefinition[]): Resume {
  const amendments: Record<string, z.ZodType> = {};
  const fields: Record<string, FieldOptions> = {};
  const forPerson = new Set<string>();
  for (const { input, amendable = [], fields: own, callers = ["step", "chat"] } of definitions) {
    for (const name of amendable.filter((field) => input.shape[field])) {
      const [earlier, field] = [amendments[name], withoutDefault(input.shape[name])];
      amendments[name] = z
        .optional(earlier ? z.union([earlier, field]) : field)
        .describe(input.shape[name].description ?? "");
      // Who may not give a field to a new run may not change it later.
      fields[name] = { ...own?.[name], ...fields[name], ...(!callers.includes("chat") && { toolName: false }) };
      if (!callers.includes("step")) forPerson.add(name);
    }
  }
  return defineOperation({
    name: "resume",
    description: "Carry on after a pause, a block, a failure or a crash. The options change the run from here on.",
    input: z.looseObject({ ...amendments, ...ownShape }),
    runField: "id",
    callers: ["person", "chat", "page"],
    pageFields: ["id", "limits"],
    fields,
    command: { rank: 2, examples: ["resume last", "resume fix-1 --max-turns 100 --detach"] },
    async drive({ id, limits, keep, undo, queue, ...asked }, context: SessionContext) {
      const { runtime, watch } = context;
      const given = Object.fromEntries(Object.entries(asked).filter(([name]) => context.given[name] !== undefined));
      const [first] = Object.keys(given);
      for (const name of forPerson) if (name in given) assertNotStep(context, undefined, name);
      const kind = first && runtime.host.registry.runKind((await runtime.state(id)).kind);
      if (kind && !kind.resume) {
        const message = `A ${kind.name} run is resumed as it was started, so ${first} cannot change.`;
        throw new DoggedError("invalid-input", message, { hint: `${PROGRAM} resume ${id}` });
      }
      return runtime.resume(id, { limits: toLimits(limits), amendments: given, keep, undo, queue }, watch);
    },
  });
}
