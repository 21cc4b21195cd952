import { schemaProblems } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { z } from "zod";
import type { JsonSchema } from "../types.js";
import { invalidCall } from "./options.js";

export interface AnswerSchema {
  /** What the agent is shown, and what its answer is checked against. */
  readonly json: JsonSchema;
  /** Applies what JSON Schema cannot say: a zod schema's refinements, defaults and transforms. */
  parse(answer: unknown): Promise<{ value: unknown } | { error: string }>;
}

const isZod = (schema: object): schema is z.core.$ZodType => "_zod" in schema;

export function answerSchemaOf(schema: object): AnswerSchema {
  if (!isZod(schema)) {
    if ("~standard" in schema || "_def" in schema || Array.isArray(schema)) {
      throw invalidCall("agent", "schema: expected a schema of zod 4, or a JSON Schema.");
    }
    const [problem] = schemaProblems(schema);
    if (problem) throw invalidCall("agent", `${["schema", ...problem.at].join(".")}: ${problem.message}`);
    return { json: { ...schema }, parse: async (value) => ({ value }) };
  }
  try {
    return {
      json: { ...z.toJSONSchema(schema, { io: "input" }) },
      async parse(answer): Promise<{ value: unknown } | { error: string }> {
        const { data: value, error } = await z.safeParseAsync(schema, answer);
        return error ? { error: `invalid-output: ${z.prettifyError(error).replace(/\s+/g, " ")}` } : { value };
      },
    };
  } catch (error) {
    throw invalidCall("agent", `schema: ${messageOf(error)}.`, error);
  }
}

/** A JSON Schema as it counts in a call's key: `required` follows the order of keys, which does not matter. */
export function schemaIdentity(schema: JsonSchema): unknown {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "required" && Array.isArray(value) ? value.toSorted() : value,
  );
}
