import { join } from "node:path";
import type { AgentChoice, Environment, SandboxNeeds } from "@dogged/core";
import { environmentIn, readGeminiSetUp, userDirectory } from "../drivers/gemini-set-up.js";
import { GOOGLE, hostsOf, together, vertex } from "./providers.js";

export async function geminiNeeds(agent: AgentChoice, given: Environment, cwd: string): Promise<SandboxNeeds> {
  const path = userDirectory({ env: given });
  // Not the workspace's `.env`, which the agent can write.
  const env = await environmentIn(path, given);
  const urls = hostsOf(env.GOOGLE_GEMINI_BASE_URL, env.GOOGLE_VERTEX_BASE_URL, env.CODE_ASSIST_ENDPOINT);
  return {
    ...together(GOOGLE, vertex(env), { hosts: urls, keys: ["GEMINI_CLI_CUSTOM_HEADERS"] }),
    folders: [
      {
        path,
        state: ["tmp/", "history/"],
        signIn: ["oauth_creds.json", "mcp-oauth-tokens.json", "gemini-credentials.json"],
        scratch: ["projects.json*"],
      },
    ],
    settings: [".gemini/", join(path, "tmp", "bin/")],
    hasOwnSandbox: (await readGeminiSetUp({ agent, cwd }, { env: given })).hasSandbox,
  };
}
