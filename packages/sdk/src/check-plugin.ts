// A slip in a definition must not drop a guard or break another command, so it is refused when the plugin loads.
import type { Plugin } from "@dogged/core";
import { DoggedError, firstIssue } from "@dogged/errors";
import { z } from "zod";
import { operationsOf } from "./catalog.js";
import { configSchema } from "./config/schema.js";
import { camel, commandName } from "./names.js";
import { commandSpecs } from "./offer/command-spec.js";
import { type Operation, startShape } from "./operation.js";

/** The CLI's own commands, and what an opened project has beside its methods. */
const RESERVED_NAMES =
  "demo ui mcp completions help runtime config configError cwd options plugins operations commandReader then";
const GLOBAL_FLAGS = ["--json", "--help", "--version", "-C", "-h", "-V"];

const [text, flag, texts] = [z.string().optional(), z.boolean().optional(), z.array(z.string()).optional()];
const method = z.function().optional();
const nameSchema = z.string().regex(/^[a-z][a-zA-Z\d]*(-[a-z\d]+)*$/, "expected a name such as greet or dryRun");
const flagSchema = z.string().regex(/^(-\w, )?--[a-z][\w-]*( <[^<>]+>)?$/, "expected a flag such as --check <cmd>");

const fieldSchema = z.strictObject({
  flag: flagSchema.or(z.literal(false)).optional(),
  toolName: z.string().or(z.literal(false)).optional(),
  ...{ fileFlag: flagSchema.optional(), group: text, conflicts: text, join: text, shell: flag },
});
const commandSchema = z.strictObject({
  parent: z.strictObject({ name: nameSchema, description: z.string().min(1) }).optional(),
  ...{ group: text, rank: z.number().optional(), args: texts, mostUsed: texts, examples: texts, onInterrupt: text },
});

const definitionSchema = z
  .strictObject({
    name: nameSchema,
    description: z.string().min(1),
    input: z.custom((value) => value instanceof z.ZodObject, "expected an object schema of zod 4"),
    callers: z.array(z.enum(["person", "step", "chat", "page"])).optional(),
    fields: z.record(z.string(), fieldSchema).optional(),
    command: commandSchema.or(z.literal(false)).optional(),
    preview: z.strictObject({ flag: nameSchema, description: z.string(), operation: z.string() }).optional(),
    ...{ runField: text, toolNote: text, readOnly: flag, needsConfig: flag, pageFields: texts, amendable: texts },
    ...{ run: method, stream: method, start: method, drive: method, render: method, isExact: method, exitCode: method },
    scheduled: method,
  })
  .refine(
    (it) => [it.run, it.stream, it.start, it.drive].filter(Boolean).length === 1,
    "expected one of run, stream, start and drive",
  );

function flagProblem(operation: Operation): string | undefined {
  const [{ args = [], flags: fields = [] } = {}] = commandSpecs([operation]);
  if (args.slice(0, -1).some(({ many }) => many)) return "only its last argument can be a list";
  const flags = fields.flatMap(({ flag, default: usual }) => {
    const names = flag.match(/(?<![\w<-])--?[\w-]+/g) ?? [];
    return usual === true ? [...names, `--no-${names.at(-1)?.slice(2)}`] : names;
  });
  const clash = flags.find((name, at) => GLOBAL_FLAGS.includes(name) || flags.indexOf(name) < at);
  return clash && `it has two flags ${clash}`;
}

function problemWith(operation: Operation, all: readonly Operation[]): string | undefined {
  const { name, input, start, runField, command, preview, fields = {}, amendable, pageFields } = operation.definition;
  const typed = commandName(operation.definition);
  const [first = "", second] = typed.split(" ");
  const { parent, args, mostUsed = [] } = command || {};
  const isRival = (other: Operation): boolean => {
    const theirs = commandName(other.definition);
    return camel(other.name) === camel(name) || theirs === first || theirs.startsWith(`${typed} `);
  };
  const others = all.filter((other) => other !== operation);
  if (RESERVED_NAMES.split(" ").includes(camel(first)) || others.some(isRival)) return "that name is taken";
  if (parent && (first !== parent.name || !second)) return "its name must begin with that of its parent command";
  const reserved = Object.keys(input.shape).find((field) => start && field in startShape);
  if (reserved) return `Dogged gives it "${reserved}", so its input cannot have that too`;
  const leading = mostUsed.filter((path) => path !== preview?.flag);
  const named = [runField, ...Object.keys(fields), ...[args, leading, amendable, pageFields].flat()];
  const unknown = named.find((path = "") => {
    const [outer = "", inner] = path.split(".");
    const properties = inner && z.toJSONSchema(operation.input.shape[outer] ?? z.never(), { io: "input" }).properties;
    return path !== "" && !(inner ? properties && inner in properties : outer in operation.input.shape);
  });
  if (unknown) return `its input has no field "${unknown}"`;
  const { readOnly, callers = ["step"] } = all.find((other) => other.name === preview?.operation)?.definition ?? {};
  if (preview && !(readOnly && callers.includes("step")))
    return "its preview must be `readOnly`, and not for a person alone";
  return flagProblem(operation);
}

/** Throws `invalid-plugin` unless the plugin's settings and operations can be offered beside those of `others`. */
export function assertOfferable(plugin: Plugin, others: readonly Plugin[]): void {
  const refuse = (what: string, problem: string | undefined): void => {
    if (problem === undefined) return;
    const message = `Plugin "${plugin.name}" cannot bring ${what}: ${problem}.`;
    throw new DoggedError("invalid-plugin", message, { hint: "Change the plugin, or leave it out." });
  };
  const isTaken =
    plugin.name in configSchema.shape || others.some(({ name, config }) => config && name === plugin.name);
  if (plugin.config && isTaken) refuse("settings", "that key of the config is taken");
  const { operations = [] } = plugin;
  for (const definition of operations) {
    const { error } = definitionSchema.safeParse(definition);
    refuse(`the operation "${definition.name}"`, error && firstIssue(error));
  }
  const all = operationsOf([...others, plugin]);
  for (const operation of all.filter(({ name, definition }) => name === "resume" || operations.includes(definition))) {
    refuse(`the operation "${operation.name}"`, problemWith(operation, all));
  }
}
