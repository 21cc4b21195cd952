import { messageOf } from "@dogged/errors";
import { suggest } from "@dogged/text";

type Path = readonly (string | number)[];
interface Problem {
  readonly at: Path;
  readonly message: string;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];

function typeProblem(type: unknown): string | undefined {
  if (typeof type === "string" && TYPES.includes(type)) return undefined;
  if (type === null) return 'The type "null" must be in quotes.';
  const likely = suggest(String(type), TYPES);
  const advice = likely ? `Did you mean "${likely}"?` : `Choose from: ${TYPES.join(", ")}.`;
  return `There is no type ${JSON.stringify(String(type).slice(0, 80))}. ${advice}`;
}

function patternProblem(pattern: unknown): string | undefined {
  try {
    return void new RegExp(String(pattern ?? ""), "u");
  } catch (error) {
    return `${messageOf(error)}.`;
  }
}

/** Only a plain pointer into the same schema is followed. */
function refProblem(ref: unknown, root: unknown): string | undefined {
  if (typeof ref !== "string" || !/^#\/[^~%]*$/.test(ref)) return undefined;
  const target = ref
    .split("/")
    .slice(1)
    .reduce((value, key) => (isObject(value) ? value[key] : undefined), root);
  return target === undefined ? `The schema has nothing at ${ref}.` : undefined;
}

function* problemsIn(schema: unknown, root: unknown, at: Path): Generator<Problem> {
  if (typeof schema === "boolean") return;
  if (!isObject(schema) || Array.isArray(schema)) {
    return yield { at, message: "A schema must be a mapping, such as { type: string }." };
  }
  const base = schema.$id === undefined ? root : schema;
  const found = [
    ...[schema.type === undefined ? [] : schema.type].flat().map((type) => ["type", typeProblem(type)] as const),
    ["pattern", patternProblem(schema.pattern)],
    ["$ref", refProblem(schema.$ref, base)],
  ] as const;
  for (const [key, message] of found) if (message) yield { at: [...at, key], message };
  for (const key of ["required", "enum", "anyOf", "oneOf", "allOf"]) {
    const value = schema[key];
    if (value !== undefined && !Array.isArray(value)) {
      yield { at: [...at, key], message: `In a schema, \`${key}\` must be a list.` };
    } else if (value && key.endsWith("Of")) {
      for (const [index, inner] of value.entries()) yield* problemsIn(inner, base, [...at, key, index]);
    }
  }
  for (const key of ["properties", "$defs"]) {
    for (const [name, inner] of Object.entries(schema[key] ?? {})) yield* problemsIn(inner, base, [...at, key, name]);
  }
  if (schema.items !== undefined && !Array.isArray(schema.items))
    yield* problemsIn(schema.items, base, [...at, "items"]);
}

/** The slips in a JSON Schema that would make every answer fail, after it has been paid for. */
export function schemaProblems(schema: unknown): Problem[] {
  return [...problemsIn(schema, schema, [])];
}
