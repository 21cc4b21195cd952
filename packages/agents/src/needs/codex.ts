import type { AgentChoice, Environment, SandboxNeeds } from "@dogged/core";
import { chosenSandbox, codexHome, isUnconfined, layersOf } from "../drivers/codex-sandbox.js";
import { hostsOf, OPENAI } from "./providers.js";

export async function codexNeeds(agent: AgentChoice, env: Environment, cwd: string): Promise<SandboxNeeds> {
  const layers = await layersOf(agent.args ?? [], env, cwd);
  const name = layers.find((layer) => layer.model_provider)?.model_provider ?? "openai";
  const own = layers.flatMap((layer) => layer.model_providers?.[name] ?? []);
  const isOpenai = name === "openai" || own.some((provider) => provider.requires_openai_auth);
  const urls = [env.OPENAI_BASE_URL, ...layers.flatMap((layer) => [layer.openai_base_url, layer.chatgpt_base_url])];
  return {
    hosts: [
      ...hostsOf(...own.map(({ base_url }) => base_url)),
      ...(isOpenai ? [...OPENAI.hosts, ...hostsOf(...urls)] : []),
    ],
    keys: [
      ...own.flatMap(({ env_key = [], env_http_headers = {} }) => [env_key, ...Object.values(env_http_headers)].flat()),
      ...(isOpenai ? [...OPENAI.keys, "CODEX_API_KEY"] : []),
    ],
    folders: [
      {
        path: codexHome(env, cwd),
        state: ["sessions/"],
        signIn: ["auth.json", ".credentials.json"],
        // Its databases are made again from the sessions. What it runs from the others must not reach the user's own.
        scratch: [
          "*.sqlite*",
          "*.lock",
          "*-locks",
          "log",
          "tmp",
          ".tmp",
          "shell_snapshots",
          "*cache*",
          "installation_id",
        ],
      },
    ],
    settings: [".codex/"],
    hasOwnSandbox: !isUnconfined(await chosenSandbox(agent, env, cwd)),
  };
}
