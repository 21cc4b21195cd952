import type { FieldPath, NodeSite } from "@dogged/core";
import { isMapping } from "../file/fields.js";
import { advice, quote } from "../file/problem.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];

/** Catches the slips that would make every answer fail, after it has been paid for. */
export function checkSchema(schema: unknown, site: Pick<NodeSite, "problem">, at: FieldPath = ["schema"]): void {
  if (!isMapping(schema)) {
    if (typeof schema !== "boolean") site.problem(at, "A schema must be a mapping, such as { type: string }.");
    return;
  }
  for (const type of schema.type === undefined ? [] : [schema.type].flat()) {
    if (typeof type === "string" && TYPES.includes(type)) continue;
    const problem =
      type === null
        ? 'The type "null" must be in quotes.'
        : `There is no type ${quote(String(type))}.${advice(String(type), TYPES)}`;
    site.problem([...at, "type"], problem);
  }
  for (const key of ["required", "enum", "anyOf", "oneOf", "allOf"]) {
    const value = schema[key];
    if (value !== undefined && !Array.isArray(value))
      site.problem([...at, key], `In a schema, \`${key}\` must be a list.`);
    else if (value && key.endsWith("Of"))
      for (const [index, inner] of value.entries()) checkSchema(inner, site, [...at, key, index]);
  }
  for (const key of ["properties", "$defs"]) {
    for (const [name, inner] of Object.entries(schema[key] ?? {})) checkSchema(inner, site, [...at, key, name]);
  }
  if (schema.items !== undefined && !Array.isArray(schema.items)) checkSchema(schema.items, site, [...at, "items"]);
}
