import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AgentChoice, Environment, SandboxNeeds } from "@dogged/core";
import { z } from "zod";
import { valuesOf } from "../launch/request.js";
import { parseSettings, settingsAt } from "../launch/settings.js";
import { lenient, optionalText } from "../output/events.js";
import { chosenProviders, homeOf, hostsOf, type Provider, providerOf, together } from "./providers.js";

const NAMES = ["opencode.json", "opencode.jsonc"];
const VARIABLE = /\{env:(\w+)\}/g;

const providerSchema = z.looseObject({
  api: optionalText,
  env: lenient(z.array(z.string())),
  options: lenient(z.looseObject({ baseURL: optionalText })),
});
const configSchema = z.object({
  model: optionalText,
  small_model: optionalText,
  agent: lenient(z.record(z.string(), z.object({ model: optionalText }))),
  provider: lenient(z.record(z.string(), providerSchema)),
});

function ownProvider(provider: z.infer<typeof providerSchema>, env: Environment): Provider {
  const url = provider.options?.baseURL ?? provider.api;
  const named = [...JSON.stringify(provider).matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);
  return {
    hosts: hostsOf(url?.replace(VARIABLE, (_, name) => env[name] ?? "")),
    keys: [...named, ...(provider.env ?? [])],
  };
}

export async function opencodeNeeds(agent: AgentChoice, env: Environment, cwd: string): Promise<SandboxNeeds> {
  const base = (variable: string, usual: string): string => join(env[variable] || join(homeOf(env), usual), "opencode");
  const [config, data] = [base("XDG_CONFIG_HOME", ".config"), base("XDG_DATA_HOME", ".local/share")];
  const within = (folder: string): string[] => NAMES.map((name) => join(folder, name));
  const files = [join(config, "config.json"), ...within(config), env.OPENCODE_CONFIG || []].flat();
  const layers = [
    ...(await Promise.all([...files, ...within(cwd), ...within(join(cwd, ".opencode"))].map(settingsAt))),
    parseSettings(env.OPENCODE_CONFIG_CONTENT || "{}"),
  ].flatMap((layer) => configSchema.safeParse(layer).data ?? []);
  const own: Record<string, Provider> = {};
  for (const [name, provider] of layers.flatMap((layer) => Object.entries(layer.provider ?? {})))
    own[name] = together(own[name] ?? together(), ownProvider(provider, env));
  const model =
    valuesOf(agent.args ?? [], "--model", "-m").at(-1) ?? agent.model ?? layers.findLast((layer) => layer.model)?.model;
  const others = layers.flatMap((layer) => [
    layer.small_model,
    ...Object.values(layer.agent ?? {}).map((it) => it.model),
  ]);
  const named = model ? [model, ...others].map(providerOf) : [];
  const installed = join(homeOf(env), ".opencode");
  // Its own provider needs no sign-in.
  const signedIn = ["opencode", ...Object.keys(Object(await settingsAt(join(data, "auth.json"))))];
  const { hosts, keys } = chosenProviders({ named, own, signedIn }, env);
  return {
    // It fetches the list of models from there.
    hosts: [...hosts, "models.dev", "models.opencode.ai"],
    keys: [...keys, "OPENCODE_CONFIG_CONTENT"],
    folders: [
      // It writes a `.gitignore` and a package of its own into each folder of settings.
      ...[config, join(cwd, ".opencode"), ...[installed].filter(existsSync)].map((path) => ({ path })),
      { path: data, isState: true, signIn: ["auth.json", "mcp-auth.json"], scratch: ["snapshot", "bin"] },
      { path: base("XDG_STATE_HOME", ".local/state"), scratch: ["locks"] },
    ],
    settings: [".opencode/", ...NAMES, `${installed}/`],
  };
}
