import { join } from "node:path";
import type { AgentChoice, Environment, SandboxNeeds } from "@dogged/core";
import { z } from "zod";
import { valuesOf } from "../launch/request.js";
import { settingsAt } from "../launch/settings.js";
import { optionalText } from "../output/events.js";
import { chosenProviders, homeOf, hostsOf, providerOf } from "./providers.js";

const providerSchema = z.looseObject({ baseUrl: optionalText, apiKey: optionalText });
const modelsSchema = z.object({ providers: z.record(z.string(), providerSchema) });
const settingsSchema = z.object({ defaultProvider: optionalText });

export function piDirectory(env: Environment): string {
  const home = homeOf(env);
  return env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => home) || join(home, ".pi", "agent");
}

export async function piNeeds({ model, args = [] }: AgentChoice, env: Environment, cwd: string): Promise<SandboxNeeds> {
  const path = piDirectory(env);
  const files = [join(path, "models.json"), join(path, "auth.json"), join(cwd, ".pi", "settings.json")];
  const [models, auth, ...settings] = await Promise.all([...files, join(path, "settings.json")].map(settingsAt));
  const own = Object.entries(modelsSchema.safeParse(models).data?.providers ?? {}).map(([name, provider]) => {
    const named = [...JSON.stringify(provider).matchAll(/\$\{?(\w+)/g)].flatMap(([, key]) => key ?? []);
    return [name, { hosts: hostsOf(provider.baseUrl), keys: [...named, provider.apiKey ?? []].flat() }];
  });
  const usual = settings.map((each) => settingsSchema.safeParse(each).data?.defaultProvider).find(Boolean);
  const asked = valuesOf(args, "--model").at(-1) ?? model;
  const named = [...valuesOf(args, "--provider"), asked === undefined ? usual : providerOf(asked)];
  return {
    ...chosenProviders({ named, own: Object.fromEntries(own), signedIn: Object.keys(Object(auth)) }, env),
    folders: [{ path, state: ["sessions/"], signIn: ["auth.json"], scratch: ["*.lock", "*.log", "*-store.json"] }],
    settings: [".pi/"],
  };
}
