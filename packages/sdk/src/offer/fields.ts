import type { Caller, FieldOptions } from "@dogged/core";
import { z } from "zod";
import type { Operation } from "../operation.js";

/** These mean the same in every operation. */
const SHARED: Readonly<Record<string, FieldOptions>> = {
  agent: { flag: "--agent <name>", group: "Agent", conflicts: "agentCmd" },
  model: { flag: "--model <model>", group: "Agent" },
  agentCmd: { flag: "--agent-cmd <cmd>", group: "Agent", shell: true },
  requestId: { flag: "--request-id <key>" },
  "limits.maxCost": { flag: "--max-cost <dollars>" },
};
const OF_NEW_RUNS: Readonly<Record<string, FieldOptions>> = {
  id: { flag: "--id <id>" },
  labels: { flag: false },
  executor: { flag: "--executor <name>", group: "Many machines" },
  sendUntracked: { group: "Many machines" },
};

/** `path` is a field's name, or `outer.inner`. */
export function optionsOf({ definition, addedFields }: Operation, path: string): FieldOptions {
  const { fields, start, drive } = definition;
  const group = path.startsWith("limits.") ? { group: "Limits" } : {};
  return {
    ...group,
    ...SHARED[path],
    ...((start ?? drive) && OF_NEW_RUNS[path]),
    ...addedFields?.[path],
    ...fields?.[path],
  };
}

export function mayCall({ definition }: Operation, caller: Caller): boolean {
  const { callers = ["step", "chat"], stream } = definition;
  return callers.includes(caller) && !stream;
}

/** The paths of the fields that hold shell commands. */
export function shellPathsOf(operation: Operation): string[] {
  const { definition, input } = operation;
  const paths = new Set([...Object.keys(input.shape), ...Object.keys(definition.fields ?? {})]);
  return [...paths].filter((path) => optionsOf(operation, path).shell);
}

/** The fields that the page may give. None of them names a command to run. */
export function pageFieldsOf(operation: Operation): string[] {
  const { definition } = operation;
  const usual = [...Object.keys(definition.input.shape), ...(definition.start ? ["limits"] : [])];
  const shell = shellPathsOf(operation).map((path) => path.split(".")[0]);
  return (definition.pageFields ?? usual).filter((name) => !shell.includes(name));
}

export function jsonSchemaOf(input: z.ZodObject): z.core.JSONSchema.ObjectSchema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema, zodSchema }): void {
      // An older zod keeps its descriptions where this one does not look.
      if ("description" in zodSchema && zodSchema.description) jsonSchema.description = String(zodSchema.description);
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return { ...schema, type: "object" };
}
