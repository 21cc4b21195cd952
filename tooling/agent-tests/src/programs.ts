import { join } from "node:path";
import type { ModelAnswer } from "@dogged/testkit";
import { AGENT_MODULES } from "./install.js";

export type ProgramName = "pi" | "opencode" | "codex" | "claude" | "gemini";
type ToolCall = NonNullable<ModelAnswer["tool"]>;

/** A user's set-up of one program: the scripted model, a dummy key, and no retries, updates or telemetry. */
interface SetUp {
  readonly env: Record<string, string>;
  /** By path below the home directory. */
  readonly files: Record<string, string>;
}

export interface Program {
  readonly executable: string;
  /** A model other than the default: what the user calls it, and what the provider is asked for. */
  readonly otherModel: { readonly choice: string; readonly requested: string };
  /** `servers` are MCP servers in the user's own config. */
  setUp(url: string, servers: Record<string, { command: string; args: string[] }>): SetUp;
  read(path: string): ToolCall;
  write(path: string, content: string): ToolCall;
  shell(command: string): ToolCall;
  mcpTool(server: string, tool: string): string;
}

const PLATFORM = `${process.platform}-${process.arch}`;
const json = JSON.stringify;

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

const pi: Program = {
  executable: join(AGENT_MODULES, ".bin", "pi"),
  otherModel: { choice: "scripted/m2", requested: "m2" },
  setUp: (url, servers) => {
    const cost = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 0 };
    const models = ["m1", "m2"].map((id) => ({ id, contextWindow: 128_000, maxTokens: 4096, cost }));
    const scripted = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models };
    return {
      env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
      files: {
        ".pi/agent/models.json": json({ providers: { scripted } }),
        ".pi/agent/settings.json": json({ defaultProvider: "scripted", defaultModel: "m1", retry: { enabled: false } }),
        ".pi/agent/mcp.json": json({ mcpServers: mapValues(servers, (server) => ({ ...server, exposure: "direct" })) }),
      },
    };
  },
  read: (path) => ({ name: "read", args: { path } }),
  write: (path, content) => ({ name: "write", args: { path, content } }),
  shell: (command) => ({ name: "bash", args: { command } }),
  mcpTool: (server, tool) => `mcp__${server}__${tool}`,
};

const opencode: Program = {
  executable: join(AGENT_MODULES, `opencode-${PLATFORM}`, "bin", "opencode"),
  otherModel: { choice: "scripted/m2", requested: "m2" },
  setUp: (url, servers) => {
    const model = { limit: { context: 128_000, output: 4096 }, cost: { input: 3, output: 15, cache_read: 0.3 } };
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    return {
      env: {
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        npm_config_offline: "true",
      },
      files: {
        ".config/opencode/opencode.json": json({
          $schema: "https://opencode.ai/config.json",
          model: "scripted/m1",
          enabled_providers: ["scripted"],
          share: "disabled",
          agent: { title: { disable: true } },
          provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { m1: model, m2: model } } },
          mcp: mapValues(servers, ({ command, args }) => ({ type: "local", command: [command, ...args] })),
        }),
      },
    };
  },
  read: (filePath) => ({ name: "read", args: { filePath } }),
  write: (filePath, content) => ({ name: "write", args: { filePath, content } }),
  shell: (command) => ({ name: "bash", args: { command, description: "Run a command" } }),
  mcpTool: (server, tool) => `${server}_${tool}`,
};

const codex: Program = {
  executable: join(AGENT_MODULES, ".bin", "codex"),
  otherModel: { choice: "m2", requested: "m2" },
  setUp: (url, servers) => ({
    env: { SCRIPTED_API_KEY: "dummy" },
    files: {
      ".codex/config.toml": [
        'model = "m1"',
        'model_provider = "scripted"',
        "allow_login_shell = false",
        "check_for_update_on_startup = false",
        "analytics = { enabled = false }",
        "features = { plugins = false }",
        // Scratch directories are there, and must not all be writable.
        "sandbox_workspace_write = { exclude_slash_tmp = true }",
        "[model_providers.scripted]",
        'name = "scripted"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "SCRIPTED_API_KEY"',
        "request_max_retries = 0",
        "stream_max_retries = 0",
        ...Object.entries(servers).map(
          ([name, { command, args }]) =>
            `[mcp_servers.${name}]\ncommand = ${json(command)}\nargs = ${json(args)}\nrequired = true`,
        ),
      ].join("\n"),
    },
  }),
  read: (path) => ({ name: "exec_command", args: { cmd: `cat '${path}'` } }),
  write: (path, content) => ({ name: "exec_command", args: { cmd: `cat > '${path}' <<'END'\n${content}END` } }),
  shell: (cmd) => ({ name: "exec_command", args: { cmd } }),
  mcpTool: (server, tool) => `mcp__${server}/${tool}`,
};

const CLAUDE = join(AGENT_MODULES, "@anthropic-ai", `claude-code-${PLATFORM}`, "claude");

const claude: Program = {
  executable: CLAUDE,
  otherModel: { choice: "claude-haiku-4-5", requested: "claude-haiku-4-5" },
  setUp: (url, mcpServers) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      ANTHROPIC_MODEL: "sonnet",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // For the ACP adapter.
      CLAUDE_CODE_EXECUTABLE: CLAUDE,
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
    files: {
      ".claude.json": json({ mcpServers: mapValues(mcpServers, (server) => ({ ...server, alwaysLoad: true })) }),
      // The ACP adapter would start in auto mode, whose check of each action only the real provider can make.
      ".claude/settings.json": json({ permissions: { defaultMode: "default" } }),
    },
  }),
  read: (path) => ({ name: "Read", args: { file_path: path } }),
  write: (path, content) => ({ name: "Write", args: { file_path: path, content } }),
  shell: (command) => ({ name: "Bash", args: { command } }),
  mcpTool: (server, tool) => `mcp__${server}__${tool}`,
};

const gemini: Program = {
  executable: join(AGENT_MODULES, ".bin", "gemini"),
  otherModel: { choice: "gemini-2.5-flash-lite", requested: "gemini-2.5-flash-lite" },
  setUp: (url, mcpServers) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" },
    files: {
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
        model: { name: "gemini-2.5-pro" },
        mcpServers,
      }),
    },
  }),
  read: (path) => ({ name: "read_file", args: { file_path: path } }),
  write: (path, content) => ({ name: "write_file", args: { file_path: path, content } }),
  shell: (command) => ({ name: "run_shell_command", args: { command } }),
  mcpTool: (server, tool) => `mcp_${server}_${tool}`,
};

export const PROGRAMS: Readonly<Record<ProgramName, Program>> = { pi, opencode, codex, claude, gemini };
