import { type Environment, type Plugin, parseWritten, suggest } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import { z } from "zod";
import type { Layer } from "./layers.js";
import { CONFIG_KEYS, type Config, configSchema } from "./schema.js";

const mapSchema = z.record(z.string(), z.unknown());
const mapOf = (value: unknown): Record<string, unknown> | undefined => mapSchema.safeParse(value).data;

/** The first problem, with its line. `under` is the path of what was parsed. */
function explain(error: z.ZodError, under: string[], layer: Layer | undefined, keys: readonly string[]): DoggedError {
  const [issue] = error.issues;
  const [stray] = issue?.code === "unrecognized_keys" ? issue.keys : [];
  const path = [...under, ...(issue?.path ?? [])];
  const close = stray && suggest(stray, keys);
  const problem = stray
    ? `"${stray}" is not a setting here.${close && close !== stray ? ` Did you mean "${close}"?` : ""}`
    : `${path.join(".") || "the file"}: ${issue?.message}`;
  const hint = "Set it in .dogged/config.yaml.";
  return (
    layer?.invalid([...path, stray ?? []].flat(), problem, error) ??
    new DoggedError("invalid-config", problem, { hint })
  );
}

/** A model or an agent belongs to the layer that names it: a model never carries over to another layer's agent. */
function overlay(base: Config, over: Config): Config {
  return {
    ...base,
    ...(over.agent !== undefined && over.agent !== base.agent && { model: undefined }),
    ...over,
    agents: { ...base.agents, ...over.agents },
    limits: { ...base.limits, ...over.limits },
    ...(base.nesting && { nesting: { ...base.nesting, ...over.nesting } }),
    plugins: [...new Set([...(base.plugins ?? []), ...(over.plugins ?? [])])],
  };
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Keys that the schema would drop without a word, at any depth. */
function strayKeys(schema: JsonSchema | boolean | undefined, value: unknown, path: string[]): z.core.$ZodIssue[] {
  if (typeof schema !== "object" || !schema.properties) return [];
  return Object.entries(mapOf(value) ?? {}).flatMap(([key, inner]): z.core.$ZodIssue[] =>
    key in (schema.properties ?? {}) || schema.additionalProperties
      ? strayKeys(schema.properties?.[key], inner, [...path, key])
      : [{ code: "unrecognized_keys", keys: [key], path, message: "" }],
  );
}

function keysOf(schema: unknown): string[] {
  if (schema instanceof z.ZodPipe) return keysOf(schema.out);
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
}

/** A schema that throws is a fault in the settings too. */
function parseSettings(schema: z.ZodType, value: unknown): { data?: unknown; error?: z.ZodError | undefined } {
  try {
    const isGiven = Object.keys(mapOf(value) ?? {}).length > 0;
    const strays = isGiven ? strayKeys(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), value, []) : [];
    return strays.length > 0 ? { error: new z.ZodError(strays) } : parseWritten(schema, value);
  } catch (cause) {
    return { error: new z.ZodError([{ code: "custom", path: [], message: messageOf(cause) }]) };
  }
}

/** A broken config is just when a person must be told, so its targets hold wherever they can still be read. */
function notifying(layers: readonly Layer[]): Config {
  const schema = z.object({ notify: configSchema.shape.notify });
  const found = layers.map(({ value }) => parseWritten(schema, { notify: mapOf(value)?.notify }).data);
  return found.findLast((data) => data?.notify) ?? {};
}

/**
 * The environment overrides the project's file, which overrides the user's. After an error, the general settings but
 * `notify` are empty, and a plugin whose own are at fault has its defaults, if it has any.
 */
export function parseConfig(
  layers: readonly Layer[],
  plugins: readonly Plugin[],
  { DOGGED_AGENT: agent, DOGGED_MODEL: model }: Environment,
): { config: Config; error: DoggedError | undefined } {
  const schemas = plugins.flatMap(({ name, config }) => (config ? [[name, config] as const] : []));
  const keys = schemas.flatMap(([name, own]) => [name, ...keysOf(own)]);
  const options = plugins.flatMap(({ runExtensions = [] }) =>
    runExtensions.flatMap((own) => Object.entries(own.options.shape)),
  );
  const ofPlugins = schemas.map(([name]) => [name, z.unknown().optional()]);
  const general = z.strictObject({ ...Object.fromEntries([...options, ...ofPlugins]), ...configSchema.shape });
  const errors: DoggedError[] = [];
  const parsed = layers.map((layer): Config => {
    const { data, error } = parseWritten(general, layer.value);
    if (error) errors.push(explain(error, [], layer, [...CONFIG_KEYS, ...keys, ...options.map(([name]) => name)]));
    return { ...data, plugins: [...layer.plugins] };
  });
  const isWhole = errors.length === 0 && layers.every(({ error }) => !error);
  const config = isWhole
    ? [...parsed, { ...(agent && { agent }), ...(model && { model }) }].reduce(overlay, {})
    : notifying(layers);
  for (const [name, schema] of schemas) {
    const giving = layers.filter(({ value }) => mapOf(value)?.[name] !== undefined);
    const values = giving.map(({ value }) => mapOf(value)?.[name]);
    const { mergeConfig } = plugins.find((plugin) => plugin.name === name && plugin.config) ?? {};
    const overlaid = values.every(mapOf) ? Object.assign({}, ...values) : values.at(-1);
    const merged = mergeConfig && values.length > 1 ? mergeConfig(values[0], values[1]) : overlaid;
    const absent = [undefined, {}].map((value) => parseSettings(schema, value)).find(({ error }) => !error);
    const { data, error } = (giving.length === 0 && absent) || parseSettings(schema, merged);
    const [field = ""] = error?.issues.flatMap((issue) => ("keys" in issue ? issue.keys : issue.path)) ?? [];
    const atFault = giving.findLast((_layer, at) => field in (mapOf(values[at]) ?? {})) ?? giving.at(-1);
    if (error) errors.push(explain(error, [name], atFault, keys));
    if (error && !absent) delete config[name];
    else config[name] = error ? absent?.data : data;
  }
  return { config, error: errors[0] };
}
