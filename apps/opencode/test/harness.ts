import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { openDogged } from "@dogged/sdk";
import { systemClock } from "@dogged/system";
import { type OnFinished, scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { type Hooks, loadPlugin } from "../src/plugin.js";
import { MockHost, type SentPrompt } from "./mock-host.js";

export const CHECK = "test -f done.txt || { echo done.txt is missing; exit 1; }";

/** A scratch project with real runners, and a mock host for the plugin. */
export async function project(onFinished: OnFinished, files: Record<string, string> = {}) {
  const root = scratchDirectory(onFinished);
  const directory = join(root, "project");
  writeFiles(directory, { "README.md": "A project\n", ...files });
  const env = { PATH: process.env.PATH, HOME: root, DOGGED_HOME: join(root, "state"), DOGGED_MAX_WORKERS: "4" };
  execFileSync("git", ["init", "--quiet"], { cwd: directory, env });
  const dogged = await openDogged({ cwd: directory, env });
  const mock = new MockHost();
  const loaded = new Set<Hooks>();
  onFinished(async () => {
    for (const { id } of await dogged.list({})) await dogged.clear({ id });
    for (const hooks of loaded) await hooks.dispose();
  });

  function load(options: object = {}) {
    const given = { defaultChecks: CHECK, settleTime: "20ms", node: process.execPath, ...options };
    const hooks = loadPlugin({ client: mock.client, directory }, given, { env, clock: systemClock }) as Hooks;
    const listen = (event: unknown) => void hooks.event({ event });
    mock.listeners.add(listen);
    loaded.add(hooks);
    return {
      hooks,
      use: async (sessionID: string | undefined, name: string, args: object = {}) =>
        String(await hooks.tool[name]?.execute(args, { sessionID })),
      async unload() {
        mock.listeners.delete(listen);
        await hooks.dispose();
      },
    };
  }

  const isWork = ({ parts }: SentPrompt) => parts[0]?.metadata !== undefined;
  return {
    ...{ directory, env, dogged, mock, load },
    chat: (agent = "build", id = "m1") => mock.open({ directory, agent, model: { providerID: "p", id } }),
    /** The `number`th prompt that any worker is sent. */
    turn: (number: number) => until(() => mock.prompts.filter(isWork)[number - 1]),
    work: () => mock.prompts.filter(isWork),
    notice: (chat: string) => until(() => mock.sent(chat)[0]),
    finishWork: () => writeFiles(directory, { "done.txt": "done\n" }),
  };
}

export const textOf = ({ parts }: SentPrompt) => String(parts[0]?.text);

export function pathWithGitOnly(onFinished: OnFinished): string {
  const folder = scratchDirectory(onFinished);
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(folder, "git"));
  return folder;
}
