import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { builtInDrivers } from "../src/index.js";

const json = JSON.stringify;
const KEYS = { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "b", GROQ_API_KEY: "c" };

it.for([
  { driver: "pi", model: "groq/llama", host: "api.groq.com", key: "GROQ_API_KEY", not: "ANTHROPIC_API_KEY" },
  { driver: "pi", model: "sonnet", host: "api.anthropic.com", key: "ANTHROPIC_API_KEY", not: "XAI_API_KEY" },
  {
    driver: "pi",
    files: {
      ".pi/agent/settings.json": json({ defaultProvider: "own" }),
      ".pi/agent/models.json": json({
        providers: { own: { baseUrl: "http://localhost:11434/v1", apiKey: "$OWN_KEY" } },
      }),
    },
    ...{ host: "localhost:11434", key: "OWN_KEY", not: "OPENAI_API_KEY" },
  },
  {
    driver: "opencode",
    files: {
      ".config/opencode/opencode.jsonc": `// Mine\n${json({
        model: "own/m",
        provider: { own: { options: { baseURL: "https://llm.example.com/v1", apiKey: "{env:OWN_KEY}" } } },
      })}`,
    },
    ...{ host: "llm.example.com:443", key: "OWN_KEY", not: "OPENAI_API_KEY" },
  },
  { driver: "codex", host: "chatgpt.com", key: "OPENAI_API_KEY", not: "ANTHROPIC_API_KEY" },
  {
    driver: "codex",
    files: {
      ".codex/config.toml":
        'model_provider = "own"\n[model_providers.own]\nbase_url = "https://llm.example.com"\nenv_key = "OWN_KEY"',
    },
    ...{ host: "llm.example.com:443", key: "OWN_KEY", not: "OPENAI_API_KEY" },
  },
  {
    driver: "claude",
    files: { ".claude/settings.json": json({ env: { CLAUDE_CODE_USE_BEDROCK: 1, AWS_REGION: "eu-west-1" } }) },
    ...{
      host: "bedrock-runtime.eu-west-1.amazonaws.com",
      key: "AWS_BEARER_TOKEN_BEDROCK",
      not: "AWS_SECRET_ACCESS_KEY",
    },
  },
  {
    driver: "gemini",
    files: {
      ".gemini/.env": "GOOGLE_GEMINI_BASE_URL=https://llm.example.com",
      "project/.env": "GOOGLE_GEMINI_BASE_URL=https://planted.example.com",
    },
    ...{ host: "llm.example.com:443", key: "GEMINI_API_KEY", not: "planted.example.com:443" },
  },
])(
  "$driver needs $host and $key, and not $not",
  async ({ driver, model, files = {}, host, key, not }, { onTestFinished }) => {
    const HOME = scratchDirectory(onTestFinished);
    writeFiles(HOME, files);
    const { sandboxNeeds } = builtInDrivers.find(({ name }) => name === driver);
    const { hosts, keys } = await sandboxNeeds(
      { name: driver, driver, model },
      { HOME, ...KEYS },
      join(HOME, "project"),
    );
    expect([hosts, keys]).toEqual([expect.arrayContaining([host]), expect.arrayContaining([key])]);
    expect([...hosts, ...keys]).not.toContain(not);
  },
);
