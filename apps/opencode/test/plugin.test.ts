import { chmodSync, existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { systemClock } from "@dogged/system";
import { scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { chatContext } from "../src/chat/context.js";
import { findNode } from "../src/find-node.js";
import { connect } from "../src/host/client.js";
import { parseOptions } from "../src/options.js";
import { loadPlugin } from "../src/plugin.js";
import type { Service, Setting } from "../src/service.js";
import view, { showRuns, type TuiApi } from "../src/tui.js";
import { project } from "./harness.js";

describe("loading", () => {
  test("writes nothing until a run starts", async () => {
    const { load, chat, env } = await project(onTestFinished);
    expect(await load().use(chat(), "dogged_list")).toBe("This chat has no runs.");
    expect(existsSync(env.DOGGED_HOME)).toBe(false);
  });

  test("offers nothing in an OpenCode that is itself a run's worker", () => {
    const env = { DOGGED_RUN_ID: "fix" };
    expect(loadPlugin({ client: {}, directory: "/" }, {}, { env, clock: systemClock })).toBeUndefined();
  });

  test.each([
    [{ settleTime: 5 }, "settleTime: expected a duration"],
    [{ defaultCheck: "true" }, "defaultCheck"],
    [{ node: "/no/such/node" }, "/no/such/node is not runnable"],
  ])("with the options %j says what is wrong, on the screen and from each tool", async (options, complaint) => {
    const { mock, load, chat } = await project(onTestFinished);
    await expect(load(options).use(chat(), "dogged_list")).rejects.toThrow(complaint);
    expect(await until(() => mock.toasts[0])).toContain(complaint);
  });

  test("keeps the user's permission rules and their own /goal", async () => {
    const { hooks } = (await project(onTestFinished)).load();
    const config = { permission: "ask", command: { goal: { template: "Mine" } } };
    await hooks.config(config);
    const output = { parts: [{ type: "text", text: "Mine" }] };
    await hooks["command.execute.before"]({ command: "goal", sessionID: "ses_1", arguments: "" }, output);
    expect(config).toMatchObject({ permission: { "*": "ask" }, command: { goal: { template: "Mine" } } });
    expect(output.parts).toEqual([{ type: "text", text: "Mine" }]);
  });
});

describe("a goal is not started", () => {
  test.each([
    [{}, { objective: 5 }, "objective"],
    [{ defaultAgent: "biuld" }, { objective: "Fix it" }, 'no agent "biuld"'],
  ])("with the options %j and the arguments %j", async (options, args, complaint) => {
    const { dogged, load, chat } = await project(onTestFinished);
    await expect(load(options).use(chat(), "dogged_goal", args)).rejects.toThrow(complaint);
    expect(await dogged.list({})).toEqual([]);
  });

  test("with a check that the user's rules for the shell refuse", async () => {
    const { dogged, load, chat } = await project(onTestFinished);
    const ask = async ({ permission, patterns }: { permission: string; patterns: string[] }) => {
      if (permission === "bash") throw new Error(`Refused ${patterns}`);
    };
    const args = { objective: "Fix it", checks: ["make"] };
    await expect(load().hooks.tool.dogged_goal?.execute(args, { sessionID: chat(), ask })).rejects.toThrow(
      "Refused make",
    );
    expect(await dogged.list({})).toEqual([]);
  });
});

test.each([
  ["", "This chat has no runs."],
  ["pause", "This chat has no run."],
  ["status fix-1", "unknown-run"],
  ["cancel button", "The objective:\ncancel button"],
  ["pause the video on blur", "The objective:\npause the video on blur"],
])("/goal %s", async (words, expected) => {
  const { load, chat } = await project(onTestFinished);
  const { hooks } = load();
  await hooks.config({});
  const output = { parts: [{ type: "text", text: words }, { type: "file" }] };
  await hooks["command.execute.before"]({ command: "goal", sessionID: chat(), arguments: words }, output);
  expect(output.parts).toEqual([{ type: "text", text: expect.stringContaining(expected) }, { type: "file" }]);
});

test.each([
  ["", {}, { agent: "opencode-session", model: "p/m1", checks: ["make"] }],
  ["", { model: "q/x", checks: ["own"] }, { agent: "opencode-session", model: "q/x", checks: ["own"] }],
  ["", { readOnly: true }, { agent: "opencode-session", model: "p/m1", readOnly: true }],
  ["{ agent: opencode, model: q/y }", {}, { agent: "opencode-session", model: "q/y", checks: ["make"] }],
  ["{ agent: pi, model: z }", {}, { checks: ["make"] }],
  ["{ agent: pi, model: z }", { agent: "opencode" }, { agent: "opencode-session", model: "p/m1", checks: ["make"] }],
])("with the config %j, a goal of %j becomes %j", async (config, asked, expected) => {
  const { mock, dogged, directory, chat } = await project(onTestFinished, { ".dogged/config.yaml": config });
  const host = connect(mock.client, systemClock);
  const setting = { host, directory } as Setting;
  const service = { options: parseOptions({ defaultChecks: "make" }), open: async () => dogged } as Service;
  const { prepareGoal } = await chatContext(setting, service, chat());
  expect(await prepareGoal?.({ objective: "Fix it", ...asked })).toEqual({ objective: "Fix it", ...expected });
});

test("Node is looked for along PATH, past an old one and Bun", async () => {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, { "old/node": "#!/bin/sh\necho 20.18.3 /old", "bun/node": "#!/bin/sh\necho Bun" });
  const folders = ["old", "bun"].map((name) => join(root, name));
  for (const folder of folders) chmodSync(join(folder, "node"), 0o755);
  const PATH = [...folders, dirname(process.execPath)].join(delimiter);
  expect(await findNode(undefined, { PATH })).toBe(process.execPath);
  await expect(findNode(undefined, { PATH: folders.join(delimiter) })).rejects.toThrow(/is 20\.18; .* is Bun/);
});

test("the status view lists a chat's run, opens its worker's session and pauses it", async () => {
  const { mock, dogged, load, chat, turn } = await project(onTestFinished);
  const main = chat();
  await load().use(main, "dogged_goal", { objective: "Write \u001b[2Jdone.txt" });
  const { session: worker } = await turn(1);
  let shown: Parameters<TuiApi["ui"]["DialogSelect"]>[0] | undefined;
  const opened: unknown[] = [];
  const api = {
    route: { current: { params: { sessionID: main } }, navigate: (...to: unknown[]) => opened.push(to) },
    client: { session: { children: async () => ({ data: [...mock.sessions.values()] }) } },
    ui: {
      DialogSelect: (props: typeof shown) => props,
      toast: ({ message }: { message: string }) => expect.unreachable(message),
      dialog: {
        replace(render: () => typeof shown) {
          shown = render();
        },
        clear: () => undefined,
        setSize: () => undefined,
      },
    },
  } as unknown as TuiApi;
  const choose = (words: string) => shown?.options.find(({ title }) => title.includes(words))?.onSelect();

  await showRuns(api, dogged);
  expect(shown?.options).toMatchObject([{ category: "This chat", title: expect.stringContaining("Write done.txt") }]);
  await choose("running");
  await choose("Open");
  expect(opened).toEqual([["session", { sessionID: worker }]]);
  await choose("Pause");
  expect(shown?.title).toContain("paused");
  expect(shown?.options.map(({ title }) => title)).toContain("Resume");
});

test.each([
  [undefined, [{ key: "<leader>d", cmd: "dogged.runs" }]],
  [{ key: "f6", settleTime: 5 }, [{ key: "f6", cmd: "dogged.runs" }]],
  [{ key: "none" }, []],
])("the status view has a key, which the options %j choose", async (options, bindings) => {
  const layers: unknown[] = [];
  await view.tui({ keymap: { registerLayer: (layer) => layers.push(layer) } } as TuiApi, options);
  expect(layers).toMatchObject([{ commands: [{ name: "dogged.runs" }], bindings }]);
});
