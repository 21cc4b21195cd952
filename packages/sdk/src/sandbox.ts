// The flag and the settings of the sandbox. What confines is the optional package @dogged/sandbox, loaded when a run needs it.
import {
  type AgentChoice,
  type Host,
  importOptional,
  type LaunchDetails,
  type LaunchWrapper,
  type Plugin,
  type ProcessLaunch,
  parseWritten,
  type RunExtension,
  type WrappedProcess,
} from "@dogged/core";
import { z } from "zod";
import { listOf } from "./config/schema.js";

const path = z.string().trim().min(1);
const DOMAIN = /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\]|\*)(:\d{1,5})?$/i;

const rulesSchema = z.strictObject({
  /** With `false`, these hold only for runs that are started with `--sandbox`. */
  enabled: z.boolean().default(true),
  allowWrite: listOf(path.regex(/^[^*?[\]]+(\/\*\*)?$/, "expected a file or a folder, and no pattern")),
  denyRead: listOf(path),
  allowRead: listOf(path),
  allowDomains: listOf(
    path.max(260).regex(DOMAIN, "expected a host such as example.com, *.example.com or localhost:5432"),
  ),
  allowEnv: listOf(z.string().regex(/^\w+\*?$/, "expected the name of a variable")),
  allowUnixSockets: z.boolean().optional(),
});
export type SandboxConfig = z.output<typeof rulesSchema>;

const settingsSchema = z.preprocess(
  (given = false) => (typeof given === "object" ? given : { enabled: parseWritten(z.boolean(), given).data ?? given }),
  rulesSchema,
);

/** A project's config adds to the user's, and cannot turn the sandbox off or drop a path that the user hides. */
function mergeConfig(users: unknown, projects: unknown): unknown {
  const [user, project] = [users, projects].map((given) => parseWritten(settingsSchema, given).data);
  if (!user || !project) return user ? projects : users;
  const lists = (["allowWrite", "denyRead", "allowRead", "allowDomains", "allowEnv"] as const).flatMap((name) =>
    user[name] && project[name] ? [[name, [...user[name], ...project[name]]]] : [],
  );
  return { ...user, ...project, ...Object.fromEntries(lists), enabled: user.enabled || project.enabled };
}

interface SandboxPackage {
  checkMachine(settings: SandboxConfig, host: Host): Promise<void>;
  checkAgent(agent: AgentChoice, host: Host): Promise<void>;
  confine(settings: SandboxConfig, launch: ProcessLaunch, details: LaunchDetails, host: Host): Promise<ProcessLaunch>;
  clearUp(process: WrappedProcess & { late: boolean }): Promise<void>;
}

const CONFINEMENT = [
  "You and your commands run in a sandbox that the user chose.",
  "You can write to the workspace, $DOGGED_ARTIFACTS and $TMPDIR, but not to git's hooks and config, or to any agent's settings.",
  "The user's keys and secret variables are hidden.",
  "The network reaches package registries, the hosts that the user allowed, and servers that you start on localhost.",
  'An error such as "Read-only file system", "Permission denied" or a proxy\'s 403 is one of these rules, and no fault.',
  "Do not try to get around it. If the work cannot be done without what was refused, say so, and name the path or the host.",
].join(" ");

const optionsSchema = z.object({
  sandbox: z.boolean().optional().describe("Confine agents and their code to the workspace and a few hosts"),
});

/** No option turns off what the config has turned on, as a chat may give options too. */
const extension: RunExtension<z.infer<typeof optionsSchema>, { asked: boolean }> = {
  name: "sandbox",
  options: optionsSchema,
  data: z.object({ asked: z.boolean() }),
  prepare: async ({ sandbox }, { earlier }) => (sandbox || earlier ? { data: { asked: true } } : undefined),
  resume: async ({ sandbox }, { data }) => (sandbox && !data ? { asked: true } : undefined),
};

/** Brings `--sandbox`, the config's `sandbox:` key and the launch wrapper `sandbox`. */
export const sandboxPlugin: Plugin<SandboxConfig> = {
  name: "sandbox",
  config: settingsSchema,
  mergeConfig,
  runExtensions: [extension],
  configure(settings, { project: { root }, configError }): Pick<Plugin, "launchWrappers"> {
    const load = (): Promise<SandboxPackage> =>
      importOptional({
        name: "sandbox",
        neededFor: "A run in a sandbox",
        from: import.meta.url,
        root,
        projectLast: true,
      });
    /** The settings of a broken config may lack what the user has made unreadable. */
    const loadToConfine = (): Promise<SandboxPackage> => (configError ? Promise.reject(configError) : load());
    const wrapper: LaunchWrapper = {
      name: "sandbox",
      settings,
      confinement: CONFINEMENT,
      appliesTo: ({ options, extended }) => settings.enabled || options?.sandbox === true || Boolean(extended?.sandbox),
      async check(host): Promise<void> {
        // Where calls run on other machines, each worker checks its own.
        if (!host.executorAbilities.providesAgents) await (await loadToConfine()).checkMachine(settings, host);
        else if (configError) throw configError;
      },
      async checkAgent(agent, host): Promise<void> {
        if (!host.executorAbilities.providesAgents) await (await load()).checkAgent(agent, host);
      },
      wrap: async (...given) => (await loadToConfine()).confine(settings, ...given),
      ended: async (process) => (await load()).clearUp(process),
    };
    return { launchWrappers: [wrapper] };
  },
};
