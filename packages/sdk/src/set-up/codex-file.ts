import { parse, stringify } from "smol-toml";
import { z } from "zod";
import type { Edit } from "./settings-file.js";

/** Codex gives a server almost none of its environment. With these, it finds the user's runs and its workers can sign in. */
const PASSED_ON = [
  ...["DOGGED_RUN_ID", "DOGGED_HOME", "DOGGED_AGENT", "DOGGED_MODEL", "DOGGED_MAX_WORKERS"],
  ...["XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"],
];

const tableSchema = z.record(z.string(), z.unknown()).catch({});

/** The variables that hold the keys of a config's model providers. */
export function providerKeys(text: string): string[] {
  const providers = Object.values(tableSchema.parse(parse(text).model_providers));
  return providers.map((provider) => tableSchema.parse(provider).env_key).filter((name) => typeof name === "string");
}

/** Appends Dogged's table, unless it is there. */
export function withCodexServer(server: { command: string; args: string[] }, keys: readonly string[]): Edit {
  return (text) => {
    if (tableSchema.parse(parse(text).mcp_servers).dogged !== undefined) return text;
    const passedOn = [...new Set([...PASSED_ON, ...keys, ...providerKeys(text)])];
    const dogged = { ...server, env_vars: passedOn, startup_timeout_sec: 60, tool_timeout_sec: 86_400 };
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    const table = `${gap}${stringify({ mcp_servers: { dogged } }).trim()}\n`;
    const edited = text + (text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table);
    try {
      parse(edited);
    } catch (cause) {
      throw new Error("mcp_servers is written inline, so no table can be added to it", { cause });
    }
    return edited;
  };
}
