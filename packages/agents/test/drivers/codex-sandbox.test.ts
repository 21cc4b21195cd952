import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { codexDriver } from "../../src/index.js";

const OPEN = 'sandbox_mode = "danger-full-access"\n';
const USER = ".codex/config.toml";
const PROJECT = "project/.codex/config.toml";
const TRUSTED = '[projects."ROOT/project"]\ntrust_level = "trusted"\n';

/** The sandbox that Dogged asks for, and what it warns of. */
async function given(files: Record<string, string>, args: string[] = [], access: "write" | "read-only" = "write") {
  const root = scratchDirectory(onTestFinished);
  for (const [path, text] of Object.entries(files)) writeFiles(root, { [path]: text.replace("ROOT", root) });
  const [agent, env, cwd] = [{ name: "codex", driver: "codex", args }, { HOME: root }, join(root, "project", "app")];
  const launch = await codexDriver.launch(
    { agent, prompt: "Go.", cwd, access },
    { directory: root, env, conversationId: "c" },
  );
  const sandbox = launch.args.find((_, index) => launch.args[index - 1] === "--sandbox");
  return { sandbox, args: launch.args, warning: (await codexDriver.cautions(agent, env, cwd)).join() };
}

test.each([
  ["their config", { [USER]: `\uFEFF# Mine\r\n\t${OPEN.trim()}\r\n` }, []],
  ["a permission profile", { [USER]: 'default_permissions = "mine"' }, []],
  ["a profile's file", { ".codex/ci.config.toml": OPEN }, ["--profile=ci"]],
  ["the default profile", { [USER]: `profile = "ci"\n[profiles.ci]\n${OPEN}` }, []],
  ["an override", {}, ["-c", "sandbox_mode=danger-full-access"]],
  ["a trusted project", { [USER]: TRUSTED, [PROJECT]: OPEN }, []],
])("the sandbox that the user chose in %s holds, but never widens a read-only call", async (_, files, args) => {
  expect(await given(files, args)).toMatchObject({ sandbox: undefined, warning: "" });
  const restricted = await given(files, args, "read-only");
  expect(restricted).toMatchObject({ sandbox: "read-only", args: expect.arrayContaining(['approval_policy="never"']) });
});

test.each([
  ["no config", {}, []],
  ["a comment", { [USER]: `# ${OPEN}` }, []],
  ["a profile that is not in use", { [USER]: `[profiles.ci]\n${OPEN}` }, []],
  ["a project that is not trusted", { [PROJECT]: OPEN }, []],
  ["a config that is ignored", { [USER]: OPEN }, ["--ignore-user-config"]],
  ["a config that is no TOML", { [USER]: "[" }, []],
])("with %s, Codex may write to the workspace, and the limits of that are said", async (_, files, args) => {
  const warning = expect.stringContaining("network_access = true");
  expect(await given(files, args)).toMatchObject({ sandbox: "workspace-write", warning });
});

test("a choice about the network ends the warning, and a read-only sandbox has one of its own", async () => {
  const decided = await given({ [USER]: "[sandbox_workspace_write]\nnetwork_access = false" });
  expect(decided).toMatchObject({ sandbox: "workspace-write", warning: "" });
  const readOnly = await given({ [USER]: 'sandbox_mode = "read-only"' });
  expect(readOnly).toMatchObject({ sandbox: undefined, warning: expect.stringContaining("cannot change files") });
});
