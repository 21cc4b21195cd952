import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import type { RuntimePlugin } from "../contracts/plugin.js";
import type { Registry } from "../contracts/registry.js";

const name = z.string().regex(/^[\w@][\w@./-]*$/, "expected a plain name");
const method = z.custom((value) => typeof value === "function", "expected a function");
const parser = z.object({ parse: method });
const schema = z.custom((value) => parser.safeParse(value).success, "expected a zod schema");
const list = (shape: z.ZodRawShape): z.ZodType => z.array(z.object({ name, ...shape })).optional();

const pluginSchema = z.strictObject({
  name,
  runKinds: list({
    input: schema,
    event: schema,
    stateVersion: z.number(),
    prepare: method,
    initial: method,
    reduce: method,
    drive: method,
  }),
  runExtensions: list({ options: schema, data: schema, prepare: method }),
  provides: z.record(z.string(), z.array(z.unknown())).optional(),
  stepTypes: list({ input: schema, result: schema, run: method }),
  nodeKinds: list({ fields: schema, prepare: method, run: method }),
  drivers: list({
    capabilities: z.object({}),
    unavailable: method,
    launch: method,
    reader: method,
    epilogue: method.optional(),
  }),
  executors: list({ create: method }),
  observers: list({ onEvent: method, advise: method.optional() }),
  launchWrappers: list({
    wrap: method,
    appliesTo: method.optional(),
    check: method.optional(),
    checkAgent: method.optional(),
    ended: method.optional(),
  }),
  config: schema.optional(),
  configure: method.optional(),
  mergeConfig: method.optional(),
  operations: list({}),
  overrides: z.array(z.object({ kind: name })).optional(),
});

/** Compiling a schema pays only where it parses many values. */
const ONCE = { jitless: true };

function check(plugin: RuntimePlugin): void {
  const { error } = pluginSchema.safeParse(plugin, ONCE);
  if (!error) return;
  const problems = error.issues.map((issue) => `${issue.path.join(".") || "the plugin"}: ${issue.message}`);
  const given = z.object({ name: z.string() }).safeParse(plugin).data?.name;
  throw new DoggedError("invalid-plugin", `Plugin "${given}" is not valid: ${problems.join("; ")}.`, {
    hint: "See the Plugin type of @dogged/core/plugin.",
    cause: error,
  });
}

/** Indexes one kind of part by name, and refuses a name that two plugins bring. */
function index<Part extends { readonly name: string }>(
  what: string,
  plugins: readonly RuntimePlugin[],
  partsOf: (plugin: RuntimePlugin) => readonly Part[] | undefined,
): (name: string) => Part {
  const parts = new Map<string, { part: Part; plugin: string }>();
  for (const plugin of plugins) {
    for (const part of partsOf(plugin) ?? []) {
      const rival = parts.get(part.name);
      if (rival) {
        const message = `Plugins "${rival.plugin}" and "${plugin.name}" both bring the ${what} "${part.name}".`;
        throw new DoggedError("invalid-plugin", message, { hint: "Rename one, or leave one plugin out." });
      }
      parts.set(part.name, { part, plugin: plugin.name });
    }
  }
  return (wanted) => {
    const found = parts.get(wanted);
    if (found) return found.part;
    throw new DoggedError(`unknown-${what.replace(" ", "-")}`, `No plugin brings the ${what} "${wanted}".`, {
      hint: `Load the plugin that does. Known: ${[...parts.keys()].join(", ") || "none"}.`,
    });
  };
}

/** Checks the plugins and indexes their parts. Throws `invalid-plugin`. */
export function createRegistry(plugins: readonly RuntimePlugin[]): Registry {
  for (const plugin of plugins) check(plugin);
  index("run extension", plugins, (plugin) => plugin.runExtensions);
  return {
    runExtensions: plugins.flatMap((plugin) => plugin.runExtensions ?? []),
    provided: (key) => plugins.flatMap((plugin) => plugin.provides?.[key] ?? []),
    runKind: index("run kind", plugins, (plugin) => plugin.runKinds),
    runKinds: plugins.flatMap((plugin) => plugin.runKinds ?? []),
    stepType: index("step type", plugins, (plugin) => plugin.stepTypes),
    nodeKind: index("node kind", plugins, (plugin) => plugin.nodeKinds),
    nodeKinds: plugins.flatMap((plugin) => plugin.nodeKinds ?? []),
    driver: index("driver", plugins, (plugin) => plugin.drivers),
    executor: index("executor", plugins, (plugin) => plugin.executors),
    drivers: plugins.flatMap((plugin) => plugin.drivers ?? []),
    executors: plugins.flatMap((plugin) => plugin.executors ?? []),
    launchWrappers: plugins.flatMap((plugin) => plugin.launchWrappers ?? []),
    observers: plugins.flatMap((plugin) => plugin.observers ?? []),
  };
}
