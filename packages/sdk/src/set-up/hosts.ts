import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment } from "@dogged/core";
import { DoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { providerKeys, withCodexServer } from "./codex-file.js";
import { withEntry, withItem } from "./json-file.js";
import { type Edit, readSettings, writeSettings } from "./settings-file.js";

export interface HostRequest {
  readonly host: "opencode" | "pi" | "claude" | "codex";
  readonly write?: boolean | undefined;
  readonly global?: boolean | undefined;
  readonly command?: readonly string[] | undefined;
  readonly from?: string | undefined;
}

export interface HostSetUp {
  readonly host: HostRequest["host"];
  readonly file: string;
  /** `present`: the file names Dogged already, and that entry is left as it is. */
  readonly status: "printed" | "written" | "present";
  /** Dogged's part alone: nothing of the user's file is in it. */
  readonly snippet: string;
  readonly next: string;
}

interface Plan {
  /** The first that exists is the one; else the last is made. */
  readonly files: readonly string[];
  readonly edit: Edit;
  readonly next: string;
}

function unusable(file: string, host: string, cause: unknown): DoggedError {
  return new DoggedError("invalid-config", `${file} is left as it is: ${messageOf(cause).split("\n")[0]}.`, {
    hint: `Correct the file, or add by hand what \`${PROGRAM} init --host ${host}\` prints.`,
    cause,
  });
}

async function planFor(request: HostRequest, root: string, env: Environment): Promise<Plan> {
  const { host, global, from, command: [command = PROGRAM, ...args] = [] } = request;
  const home = env.HOME || homedir();
  const server = { command, args: [...args, "mcp"] };
  const trust = (name: string): string =>
    `Start ${name}${global ? " again" : " here, and trust the project when it asks"}.`;
  switch (host) {
    case "claude":
      return {
        files: [global ? join(env.CLAUDE_CONFIG_DIR || home, ".claude.json") : join(root, ".mcp.json")],
        edit: withEntry(["mcpServers", "dogged"], server),
        next: trust("Claude Code"),
      };
    case "codex": {
      const own = join(env.CODEX_HOME || join(home, ".codex"), "config.toml");
      const keys = await readSettings(own)
        .then(({ text }) => providerKeys(text))
        .catch((cause: unknown) => Promise.reject(unusable(own, host, cause)));
      const files = [global ? own : join(root, ".codex", "config.toml")];
      return { files, edit: withCodexServer(server, keys), next: trust("Codex") };
    }
    case "pi": {
      const folder = global ? env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent") : join(root, ".pi");
      const edit = withItem("packages", from ?? "npm:@dogged/pi", "@dogged/pi");
      return { files: [join(folder, "settings.json")], edit, next: `${trust("pi")} Then try /goal.` };
    }
    case "opencode": {
      const folder = global ? join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode") : root;
      const source = from !== undefined && isAbsolute(from) ? pathToFileURL(from).href : from;
      return {
        files: ["opencode.jsonc", "opencode.json"].map((name) => join(folder, name)),
        edit: withItem("plugin", source ?? "@dogged/opencode", "@dogged/opencode"),
        next: "Start OpenCode again. Then try /goal.",
      };
    }
  }
}

export async function setUpHost(request: HostRequest, root: string, env: Environment): Promise<HostSetUp> {
  const { host, write } = request;
  const { files, edit, next } = await planFor(request, root, env);
  const file = files.find((path) => existsSync(path)) ?? files.at(-1) ?? "";
  const setUp = { host, file, snippet: edit(""), next };
  if (!write) return { ...setUp, status: "printed" };
  const { settings, text } = await readSettings(file)
    .then((settings) => ({ settings, text: edit(settings.text) }))
    .catch((cause: unknown) => Promise.reject(unusable(file, host, cause)));
  if (text === settings.text) return { ...setUp, status: "present" };
  await writeSettings({ ...settings, text });
  return { ...setUp, status: "written" };
}
