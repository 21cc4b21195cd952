// Codex's sandbox is the user's to choose. A call that writes gets `workspace-write` only where they have not chosen.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { AgentChoice, Environment } from "@dogged/core";
import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { valuesOf } from "../launch/request.js";
import { foldersUpFrom, textAt } from "../launch/settings.js";
import { lenient, optionalText } from "../output/events.js";

const BYPASS = ["--dangerously-bypass-approvals-and-sandbox", "--yolo"];
export const SANDBOX_SWITCHES: readonly string[] = [...BYPASS, "--approve-for-me", "--full-auto"];

const providerSchema = z.object({
  base_url: optionalText,
  env_key: optionalText,
  env_http_headers: lenient(z.record(z.string(), z.string())),
  requires_openai_auth: lenient(z.boolean()),
});
const choiceSchema = z.object({
  model_provider: optionalText,
  sandbox_mode: optionalText,
  default_permissions: optionalText,
  sandbox_workspace_write: lenient(z.object({ network_access: z.boolean() })),
});
const configSchema = choiceSchema.extend({
  openai_base_url: optionalText,
  chatgpt_base_url: optionalText,
  model_providers: lenient(z.record(z.string(), providerSchema)),
  profile: optionalText,
  profiles: lenient(z.record(z.string(), choiceSchema)),
  projects: lenient(z.record(z.string(), z.object({ trust_level: optionalText }))),
});
type Config = z.infer<typeof configSchema>;

/** Codex itself says what is wrong with a config that does not parse. */
function parseConfig(text: string = ""): Config {
  try {
    return configSchema.parse(parse(text.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" }));
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}

const configAt = async (...path: string[]): Promise<Config> => parseConfig(await textAt(join(...path)));

/** A value that is not TOML is taken as a string. */
function override(setting: string): Config {
  const quoted = setting.replace(/=(.*)/s, (_, value: string) => `=${JSON.stringify(value.trim())}`);
  return { ...parseConfig(quoted), ...parseConfig(setting) };
}

export const codexHome = (env: Environment, cwd: string): string =>
  resolve(cwd, env.CODEX_HOME || join(env.HOME || homedir(), ".codex"));

/** Codex's layers of config, the strongest first. A project's own count only where the user trusts it. */
export async function layersOf(args: readonly string[], env: Environment, cwd: string): Promise<Config[]> {
  const home = codexHome(env, cwd);
  const user = args.includes("--ignore-user-config") ? {} : await configAt(home, "config.toml");
  const overrides = valuesOf(args, "--config", "-c").map(override).reverse();
  const profile = valuesOf(args, "--profile", "-p").at(-1) ?? [...overrides, user].find((at) => at.profile)?.profile;
  const folders = foldersUpFrom(cwd);
  const root = folders.findIndex((folder) => user.projects?.[folder]?.trust_level);
  const isTrusted = user.projects?.[folders[root] ?? ""]?.trust_level === "trusted";
  const project = isTrusted ? folders.slice(0, root + 1) : [];
  return [
    ...valuesOf(args, "--sandbox", "-s").map((mode) => ({ sandbox_mode: mode })),
    ...overrides,
    ...(await Promise.all(project.map((folder) => configAt(folder, ".codex", "config.toml")))),
    ...(profile ? [await configAt(home, `${profile}.config.toml`), user.profiles?.[profile] ?? {}] : []),
    user,
    ...(await Promise.all(["config.toml", "managed_config.toml"].map((name) => configAt("/etc/codex", name)))),
  ];
}

export interface SandboxChoice {
  /** A mode, or the name of a permission profile. `undefined` if the user has chosen none. */
  readonly mode: string | undefined;
  readonly network: boolean | undefined;
}

export async function chosenSandbox({ args = [] }: AgentChoice, env: Environment, cwd: string): Promise<SandboxChoice> {
  const layers = await layersOf(args, env, cwd);
  const modes = layers.flatMap((layer) => layer.sandbox_mode ?? layer.default_permissions ?? []);
  return {
    mode: args.find((argument) => SANDBOX_SWITCHES.includes(argument)) ?? modes[0],
    network: layers.find((layer) => layer.sandbox_workspace_write)?.sandbox_workspace_write?.network_access,
  };
}

export const isReadOnly = ({ mode }: SandboxChoice): boolean => mode === "read-only" || mode === ":read-only";

export const isUnconfined = ({ mode = "" }: SandboxChoice): boolean =>
  BYPASS.includes(mode) || mode.endsWith("danger-full-access");

export async function sandboxCautions(
  agent: AgentChoice,
  env: Environment,
  cwd: string,
  confined?: boolean,
): Promise<string[]> {
  const choice = await chosenSandbox(agent, env, cwd);
  if (isReadOnly(choice)) {
    return [
      "Your Codex settings choose a read-only sandbox, so Codex cannot change files. To let it, set " +
        `agents.${agent.name}.args to [--sandbox, workspace-write] in .dogged/config.yaml.`,
    ];
  }
  if (confined || (choice.mode ?? "workspace-write") !== "workspace-write" || choice.network !== undefined) return [];
  return [
    "Codex's sandbox has no network, not even loopback, and caches outside the project are read-only, so it cannot " +
      "run `npm install` or tests that listen on a port. In Codex's config.toml, under [sandbox_workspace_write], set " +
      'network_access = true and writable_roots = ["~/.npm"]; network_access = false ends this warning.',
  ];
}
