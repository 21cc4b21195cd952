import type { NodeKind } from "@dogged/core";
import { z } from "zod";
import { commonFields, fileFields, type Mapping } from "./fields.js";

const NODE = { $ref: "#/definitions/node" };
const NODES = {
  type: "object",
  minProperties: 1,
  propertyNames: { pattern: "^\\w[\\w-]{0,99}$" },
  additionalProperties: NODE,
};

function propertiesOf(schema: z.ZodType): Mapping {
  return z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any" }).properties ?? {};
}

/** A JSON Schema of the workflow file, for editors. */
export function workflowJsonSchema(kinds: readonly NodeKind[]): Mapping {
  const own: Mapping = Object.fromEntries(kinds.flatMap(({ fields }) => Object.entries(propertiesOf(fields))));
  const common = propertiesOf(commonFields);
  const oneOf = kinds.map(({ name, fields }) => ({
    required: [name],
    propertyNames: { enum: [...Object.keys(fields.shape), ...Object.keys(common)] },
  }));
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Dogged workflow",
    type: "object",
    required: ["nodes"],
    properties: { ...propertiesOf(fileFields), nodes: NODES },
    patternProperties: { "^x-": {} },
    additionalProperties: false,
    definitions: { node: { type: "object", properties: { ...own, ...common, do: NODE, nodes: NODES }, oneOf } },
  };
}
