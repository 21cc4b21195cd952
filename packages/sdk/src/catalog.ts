import type { OperationDefinition, Plugin } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { camel, kebab } from "./names.js";
import { fieldsOf } from "./offer/command-spec.js";
import { type Operation, operationOf, startShape } from "./operation.js";
import { commonOperations } from "./operations/index.js";
import { resumeWith } from "./operations/resume.js";

/** The CLI's own commands, and what an opened project has beside its methods. */
const RESERVED_NAMES = "demo ui mcp completions help runtime config configError cwd options plugins operations then";

function problemWith(definition: OperationDefinition, taken: ReadonlySet<string>): string | undefined {
  const { name, input, start, runField, command, amendable = [], pageFields = [] } = definition;
  if (taken.has(camel(name))) return "that name is taken";
  const fields = Object.keys(input.shape);
  const reserved = fields.find((field) => start && field in startShape);
  if (reserved) return `it has --${kebab(reserved)} already, so its input cannot have "${reserved}"`;
  const named = [runField ?? [], command ? (command.args ?? []) : [], amendable, pageFields].flat();
  const unknown = named.find((field) => !fields.includes(field) && !(start && field in startShape));
  return unknown && `its input has no field "${unknown}"`;
}

function refusal(plugin: Plugin, name: string, problem: string): DoggedError {
  const message = `Plugin "${plugin.name}" cannot bring the operation "${name}": ${problem}.`;
  return new DoggedError("invalid-plugin", message, { hint: "Change the plugin, or leave it out." });
}

/** The operations that apply to every run, and those of `plugins`. Throws `invalid-plugin`. */
export function operationsOf(plugins: readonly Plugin[]): Operation[] {
  const resume = resumeWith(plugins.flatMap(({ operations = [] }) => operations));
  const common = [resume, ...commonOperations].map((definition) => operationOf(definition));
  const taken = new Set([...RESERVED_NAMES.split(" "), ...common.map(({ name }) => name)]);
  const brought = plugins.flatMap((plugin) =>
    (plugin.operations ?? []).map((definition) => {
      const problem = problemWith(definition, taken);
      taken.add(camel(definition.name));
      if (problem) throw refusal(plugin, definition.name, problem);
      return operationOf(definition, plugin);
    }),
  );
  return [...brought, ...common];
}

/** Throws `invalid-plugin` unless the plugin's operations can be offered beside those of `others`. */
export function assertOperationsFit(plugin: Plugin, others: readonly Plugin[]): void {
  const names = ["resume", ...(plugin.operations ?? []).map(({ name }) => name)];
  for (const operation of operationsOf([...others, plugin]).filter(({ name }) => names.includes(name))) {
    const flags = fieldsOf(operation).flatMap(({ flag }) => flag.match(/(?<![\w<-])--?[\w-]+/g) ?? []);
    const global = flags.find((flag) => ["--json", "--help", "--version", "-C", "-h", "-V"].includes(flag));
    const twice = flags.find((flag, at) => flags.indexOf(flag) < at);
    if (global ?? twice)
      throw refusal(plugin, operation.name, global ? `it has ${global} already` : `it has two flags ${twice}`);
  }
}
