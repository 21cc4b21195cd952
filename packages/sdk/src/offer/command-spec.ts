import type { CommandOptions } from "@dogged/core";
import type { z } from "zod";
import { commandName, kebab } from "../names.js";
import type { Operation } from "../operation.js";
import { type FieldSpec, FROM_FILE } from "./field-text.js";
import { jsonSchemaOf, optionsOf } from "./fields.js";

type Schema = z.core.JSONSchema.JSONSchema;

/** An operation as a command, in plain data. */
export interface CommandSpec extends Pick<CommandOptions, "onInterrupt" | "parent" | "rank"> {
  /** A subcommand's has two words. */
  readonly name: string;
  readonly operation: string;
  readonly description: string;
  readonly group: string;
  readonly examples: readonly string[];
  readonly args: readonly (FieldSpec & { readonly isRun: boolean })[];
  readonly flags: readonly FieldSpec[];
}

/** Of several choices, the first that is not `null` decides how text is read. */
function plain(given: Schema | boolean | readonly unknown[] | undefined): Schema {
  const schema = typeof given === "object" && !Array.isArray(given) ? (given as Schema) : {};
  const first = schema.anyOf?.find((choice) => choice.type !== "null");
  const type = Array.isArray(schema.type) ? schema.type.find((name) => name !== "null") : schema.type;
  return { ...(first && plain(first)), ...schema, ...(type && { type }) };
}

function fieldOf(operation: Operation, path: string[], schema: Schema, required: boolean): FieldSpec[] {
  const { flag, group, conflicts, join } = optionsOf(operation, path.join("."));
  const isMap = schema.type === "object" && !schema.properties && schema.additionalProperties;
  const many = schema.type === "array" && !schema.prefixItems ? "list" : isMap ? "pairs" : undefined;
  const one = many ? plain(many === "list" ? schema.items : schema.additionalProperties) : schema;
  const type = (["boolean", "string", "number", "integer"] as const).find((name) => name === one.type) ?? "json";
  const { exclusiveMinimum: above, maximum } = one;
  const isLimit = path.length > 1 && path[0] === "limits";
  const text = isLimit ? "duration" : one.enum ? "choice" : "text";
  const value = many === "pairs" ? "key=value" : { string: text, json: "json" }[type as string];
  const usual = `--${kebab((isLimit ? path.slice(1) : path).join("-"))}${type === "boolean" && !many ? "" : ` <${value ?? "n"}>`}`;
  const minimum = typeof above === "number" ? above + (type === "integer" ? 1 : Number.MIN_VALUE) : one.minimum;
  const { description = "", default: fallback } = schema;
  const choices = type === "string" ? one.enum?.map(String) : undefined;
  const field = { path, description, required, type, many, choices, minimum, maximum, default: fallback } as const;
  return flag === false ? [] : [{ ...field, flag: flag ?? usual, group, conflicts, join }];
}

/** Each field that can be typed. Those of a nested object stand by themselves. */
export function fieldsOf(operation: Operation): FieldSpec[] {
  const walk = ({ properties = {}, required = [] }: Schema, outer: string[], isRequired: boolean): FieldSpec[] =>
    Object.entries(properties).flatMap(([name, given]) => {
      const [schema, path, needed] = [plain(given), [...outer, name], isRequired && required.includes(name)];
      return schema.properties && outer.length === 0
        ? walk(schema, path, needed)
        : fieldOf(operation, path, schema, needed);
    });
  return walk(jsonSchemaOf(operation.input), [], true);
}

function withMostUsedFirst(flags: readonly FieldSpec[], paths: readonly string[]): FieldSpec[] {
  const first = paths.flatMap((wanted) => flags.filter(({ path }) => path.join(".") === wanted));
  return [
    ...first.map((field) => ({ ...field, group: "Most used" })),
    ...flags.filter((field) => !first.includes(field)),
  ];
}

/** The commands that these operations give. */
export function commandSpecs(operations: readonly Operation[]): CommandSpec[] {
  return operations.flatMap((operation) => {
    const { name, description, command = {}, runField, preview, start, drive } = operation.definition;
    if (command === false) return [];
    const { group = (start ?? drive) ? "Start work" : "From plugins", examples = [], onInterrupt, parent } = command;
    const { args: positions = runField ? [runField] : [], mostUsed = [], rank } = command;
    const fields = fieldsOf(operation);
    const named = positions.flatMap((position) => fields.filter(({ path }) => path.join(".") === position));
    const fileFlagOf = ({ path }: FieldSpec): string | undefined => optionsOf(operation, path.join(".")).fileFlag;
    const args = named.map((field) => ({
      ...field,
      required: field.required && !fileFlagOf(field),
      isRun: field.path.join(".") === runField,
    }));
    const flags = [
      ...named.flatMap((field): FieldSpec[] => {
        const [flag, arg] = [fileFlagOf(field), field.path.join(".")];
        const description = `Read the ${arg} from this file. The ${arg} \`-\` reads standard input`;
        return flag ? [{ path: [`${arg}${FROM_FILE}`], description, required: false, type: "string", flag }] : [];
      }),
      ...fields.filter(({ path }) => !positions.includes(path.join("."))),
      ...(preview
        ? fieldOf(operation, [preview.flag], { type: "boolean", description: preview.description }, false)
        : []),
    ];
    const names = { name: commandName(operation.definition), operation: name, parent };
    return {
      ...names,
      description,
      group,
      rank,
      examples,
      onInterrupt,
      args,
      flags: withMostUsedFirst(flags, mostUsed),
    };
  });
}
