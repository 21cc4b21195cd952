import { defineOperation, limitSettingsSchema, type OperationDefinition, runIdSchema, toLimits } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";

const ownShape = {
  id: runIdSchema,
  limits: limitSettingsSchema.optional(),
  keep: z.boolean().optional().describe("Settle merge conflicts: your files stay as they are"),
  undo: z.boolean().optional().describe("Put back the changed files that the run has stopped to ask about"),
};

type Resume = OperationDefinition<"resume", z.ZodObject<typeof ownShape, z.core.$loose>> & { readonly drive: unknown };

/** `resume`, which also takes the fields that these operations call `amendable`. */
export function resumeWith(definitions: readonly OperationDefinition[]): Resume {
  const amendments: Record<string, z.ZodType> = {};
  const fields: Record<string, NonNullable<Resume["fields"]>[string]> = {};
  for (const { input, amendable = [], fields: own } of definitions) {
    for (const name of amendable.filter((field) => input.shape[field])) {
      // A default is for a new run. Here, what is left out stays as it is.
      const given: z.ZodType = input.shape[name];
      const field = given instanceof z.ZodDefault ? (given.unwrap() as z.ZodType) : given;
      const earlier = amendments[name];
      amendments[name] = z.optional(earlier ? z.union([earlier, field]) : field).describe(given.description ?? "");
      fields[name] ??= own?.[name] ?? {};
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
    command: { examples: ["resume last", "resume fix-1 --max-turns 100 --detach"] },
    async drive({ id, limits, keep, undo, ...asked }, { runtime, watch }) {
      const given = Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined));
      const [first] = Object.keys(given);
      const kind = first && runtime.host.registry.runKind((await runtime.state(id)).kind);
      if (kind && !kind.resume) {
        const message = `A ${kind.name} run is resumed as it was started, so ${first} cannot change.`;
        throw new DoggedError("invalid-input", message, { hint: `${PROGRAM} resume ${id}` });
      }
      return runtime.resume(id, { limits: toLimits(limits), amendments: given, keep, undo }, watch);
    },
  });
}
