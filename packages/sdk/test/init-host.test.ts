import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { openDogged } from "../src/index.js";

async function machine(files: Record<string, string | Uint8Array> = {}) {
  const home = scratchDirectory(onTestFinished);
  writeFiles(home, { "p/.dogged/.keep": "", ...files });
  const { initHost } = await openDogged({ cwd: join(home, "p"), env: { HOME: home } });
  return { home, initHost, read: (path: string) => readFileSync(join(home, path), "utf8") };
}

const SERVER = { command: "dogged", args: ["mcp"] };

test.each([
  ["claude", "p/.mcp.json", ".claude.json", { mcpServers: { dogged: SERVER } }],
  ["codex", "p/.codex/config.toml", ".codex/config.toml", { mcp_servers: { dogged: SERVER } }],
  ["pi", "p/.pi/settings.json", ".pi/agent/settings.json", { packages: ["npm:@dogged/pi"] }],
  ["opencode", "p/opencode.json", ".config/opencode/opencode.json", { plugin: ["@dogged/opencode"] }],
] as const)("for %s it prints, writes when asked, and does so once", async (host, local, global, expected) => {
  const { home, initHost, read } = await machine();
  const { snippet, file } = await initHost({ host });
  expect([file, existsSync(file)]).toEqual([join(home, local), false]);
  expect((host === "codex" ? parseToml : JSON.parse)(snippet)).toMatchObject(expected);

  expect((await initHost({ host, write: true })).status).toBe("written");
  expect((await initHost({ host, write: true })).status).toBe("present");
  await initHost({ host, write: true, global: true });

  expect([read(local), read(global)]).toEqual([snippet, snippet]);
});

test.each([
  ["LF", (text: string) => text],
  ["CRLF and a BOM", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("it keeps every line of a file saved with %s", async (_how, saved) => {
  const jsonc = saved('// Mine.\n{\n\t"model": "m", // Cheap.\n\t"plugin": [\n\t\t"other", // Needed.\n\t],\n}\n');
  const toml = saved('# Mine.\n[model_providers.own] # Mine too.\nenv_key = "OWN_KEY"\n');
  const { initHost, read } = await machine({ "p/opencode.jsonc": jsonc, ".codex/config.toml": toml });

  await initHost({ host: "opencode", write: true, from: "/opt/dogged apps/opencode" });
  await initHost({ host: "codex", write: true, global: true, command: ["/n", 'a "b".js'] });

  const lines = read("p/opencode.jsonc").split("\n");
  expect(lines.filter((line) => !line.includes("file:")).join("\n")).toBe(jsonc);
  expect(parseJsonc(lines.join("\n")).plugin).toEqual(["file:///opt/dogged%20apps/opencode", "other"]);
  const added = read(".codex/config.toml").replace(toml, "");
  expect(saved(added.replaceAll("\r", "")).replace("\uFEFF", "")).toBe(added);
  const env_vars = expect.arrayContaining(["OWN_KEY", "DOGGED_RUN_ID"]);
  expect(parseToml(added)).toMatchObject({ mcp_servers: { dogged: { args: ['a "b".js', "mcp"], env_vars } } });
});

test("it keeps a link, the file's mode, and an entry that the user wrote", async () => {
  const { home, initHost, read } = await machine({
    "dotfiles/claude.json": '{"mcpServers":{"other":{"command":"x"}}}',
    "p/opencode.json": '{"plugin":[["@dogged/opencode@1.2.0",{"defaultAgent":"build"}]]}',
    "p/.pi/settings.json": '{"packages":[{"source":"npm:@dogged/pi@1"}]}',
  });
  chmodSync(join(home, "dotfiles/claude.json"), 0o640);
  symlinkSync("dotfiles/claude.json", join(home, ".claude.json"));

  await initHost({ host: "claude", write: true, global: true });

  expect(JSON.parse(read("dotfiles/claude.json"))).toEqual({ mcpServers: { other: { command: "x" }, dogged: SERVER } });
  expect(lstatSync(join(home, ".claude.json")).isSymbolicLink()).toBe(true);
  expect(statSync(join(home, ".claude.json")).mode & 0o777).toBe(0o640);
  for (const host of ["opencode", "pi"] as const)
    expect((await initHost({ host, write: true })).status).toBe("present");
});

test.each([
  ["claude", "p/.mcp.json", '{\n"mcpServers": {', "line 2"],
  ["claude", "p/.mcp.json", '{"mcpServers": []}', "mcpServers is not an object"],
  ["claude", "p/.mcp.json", Buffer.from("\uFEFF{}", "utf16le"), "UTF-16"],
  ["pi", "p/.pi/settings.json", '{"packages": "x"}', "packages is not a list"],
  ["codex", "p/.codex/config.toml", "model = ", "Invalid TOML"],
  ["codex", "p/.codex/config.toml", 'mcp_servers = { a = { command = "x" } }', "written inline"],
] as const)("for %s it leaves a file that it cannot edit (%#), and says why", async (host, path, content, why) => {
  const { home, initHost } = await machine({ [path]: content });
  const refusal = { code: "invalid-config", message: expect.stringContaining(why) };
  await expect(initHost({ host, write: true })).rejects.toMatchObject(refusal);
  expect(readFileSync(join(home, path))).toEqual(Buffer.from(content));
  expect((await initHost({ host })).status).toBe("printed");
});
