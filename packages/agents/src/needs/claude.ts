import { join, resolve } from "node:path";
import type { AgentChoice, Environment, SandboxNeeds } from "@dogged/core";
import { z } from "zod";
import { valuesOf } from "../launch/request.js";
import { parseSettings, settingsAt } from "../launch/settings.js";
import { lenient } from "../output/events.js";
import { ANTHROPIC, bedrock, homeOf, hostsOf, together, vertex } from "./providers.js";

const settingsSchema = z.object({
  env: lenient(z.record(z.string(), z.coerce.string())),
  sandbox: lenient(z.object({ enabled: z.boolean() })),
});
const KEYS = ["CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_FOUNDRY_API_KEY"];
const SCRATCH = ["shell-snapshots", "session-env", "sessions", "backups", "debug", "cache", "statsig", "ide", "*.lock"];

const directoryOf = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude");

/** What the user's `--settings` holds, which is a JSON text or names a file. */
export async function givenSettings({ args = [] }: AgentChoice, cwd: string): Promise<unknown> {
  const given = valuesOf(args, "--settings").at(-1);
  return given === undefined ? {} : (parseSettings(given) ?? (await settingsAt(resolve(cwd, given))));
}

export async function claudeNeeds(agent: AgentChoice, given: Environment, cwd: string): Promise<SandboxNeeds> {
  const path = directoryOf(given);
  const files = [
    join(path, "settings.json"),
    ...["", ".local"].map((end) => join(cwd, ".claude", `settings${end}.json`)),
  ];
  const layers = (await Promise.all([...files.map(settingsAt), givenSettings(agent, cwd)])).flatMap(
    (layer) => settingsSchema.safeParse(layer).data ?? [],
  );
  const env: Environment = Object.assign({}, given, ...layers.map((layer) => layer.env));
  const urls = ["", "BEDROCK_", "VERTEX_", "FOUNDRY_"].map((cloud) => env[`ANTHROPIC_${cloud}BASE_URL`]);
  const foundry = env.ANTHROPIC_FOUNDRY_RESOURCE ? [`${env.ANTHROPIC_FOUNDRY_RESOURCE}.services.ai.azure.com`] : [];
  const clouds = [env.CLAUDE_CODE_USE_BEDROCK && bedrock(env), env.CLAUDE_CODE_USE_VERTEX && vertex(env)];
  return {
    ...together(
      ANTHROPIC,
      { hosts: [...hostsOf(...urls), ...foundry], keys: KEYS },
      ...clouds.flatMap((it) => it || []),
    ),
    folders: [
      {
        path,
        state: ["projects/", "todos/", "tasks/", "plans/", "file-history/"],
        signIn: [".credentials.json"],
        scratch: SCRATCH,
      },
    ],
    settings: [".claude/", ".mcp.json", join(given.CLAUDE_CONFIG_DIR || homeOf(given), ".claude.json")],
    hasOwnSandbox: layers.findLast((layer) => layer.sandbox)?.sandbox?.enabled,
  };
}
