// The status view of OpenCode's terminal interface: `/dogged`, or its key, lists the runs and steers them without a model call.
import { plainText, type RunView } from "@dogged/core";
import { type Dogged, errorData, openDogged, runLine, runReport } from "@dogged/sdk";
import { z } from "zod";
import { chatOfRun } from "./chat/labels.js";
import { findNode } from "./find-node.js";
import { sessionSchema } from "./host/shapes.js";
import { keyOf, parseOptions } from "./options.js";
import { runOfWorker } from "./turn/worker-session.js";

interface Choice {
  readonly title: string;
  readonly value: string;
  readonly category?: string;
  onSelect(): void;
}

/** As much of OpenCode's interface for terminal plugins as is used. */
export interface TuiApi {
  readonly keymap: { registerLayer(layer: { commands: object[]; bindings: object[] }): unknown };
  readonly route: {
    readonly current: { readonly params?: Record<string, unknown> };
    navigate(name: string, params: Record<string, unknown>): void;
  };
  readonly state: { readonly path: { readonly directory: string } };
  readonly client: { readonly session: { children(query: { sessionID: string }): Promise<{ data?: unknown }> } };
  readonly ui: {
    DialogSelect(props: { title: string; options: Choice[] }): unknown;
    DialogAlert(props: { title: string; message: string }): unknown;
    toast(toast: { variant: "info" | "error"; title: string; message: string }): void;
    readonly dialog: { replace(render: () => unknown): void; clear(): void; setSize(size: "xlarge"): void };
  };
}

function reporting({ ui }: TuiApi, work: () => Promise<unknown>): () => Promise<unknown> {
  return () =>
    work().catch((thrown: unknown) => {
      const { message, hint } = errorData(thrown);
      ui.toast({ variant: "error", title: "Dogged", message: plainText(`${message}\n${hint}`) });
    });
}

function show({ ui }: TuiApi, render: () => unknown): void {
  ui.dialog.replace(render);
  ui.dialog.setSize("xlarge");
}

async function workerOf({ client }: TuiApi, run: RunView): Promise<string | undefined> {
  const chat = chatOfRun(run);
  const children = chat && (await client.session.children({ sessionID: chat.sessionID })).data;
  const sessions = z.array(sessionSchema).parse(children ?? []);
  // Session ids descend with time.
  return sessions
    .filter((session) => runOfWorker(session) === run.id)
    .map(({ id }) => id)
    .sort()[0];
}

async function showRun(api: TuiApi, dogged: Dogged, id: string): Promise<void> {
  const { ui, route } = api;
  const run = await dogged.status({ id });
  const worker = await workerOf(api, run);
  const steer = (act: () => Promise<unknown>) => (): Promise<void> => act().then(() => showRun(api, dogged, id));
  const open = async (): Promise<void> => {
    ui.dialog.clear();
    route.navigate("session", { sessionID: worker });
  };
  const details = async (): Promise<void> => {
    const message = plainText(runReport(await dogged.status({ id })));
    show(api, () => ui.DialogAlert({ title: id, message }));
  };
  const can = (action: string): boolean => run.overview.actions.includes(action);
  const actions: [title: string, offered: boolean, act: () => Promise<unknown>][] = [
    ["Details", true, details],
    ["Open the worker's session", worker !== undefined, open],
    ["Pause", can("pause"), steer(() => dogged.pause({ id }))],
    ["Nudge: end a stuck turn", can("nudge"), steer(() => dogged.nudge({ id }))],
    ["Resume", can("resume"), steer(() => dogged.resume({ id, detach: true }))],
    ["Cancel for good", can("cancel"), steer(() => dogged.cancel({ id }))],
  ];
  const options = actions.flatMap(([title, offered, act]) =>
    offered ? { title, value: title, onSelect: reporting(api, act) } : [],
  );
  show(api, () => ui.DialogSelect({ title: runLine(run), options }));
}

export async function showRuns(api: TuiApi, dogged: Dogged): Promise<void> {
  const isOwn = (run: RunView): boolean => {
    const chat = chatOfRun(run);
    return chat !== undefined && chat.sessionID === api.route.current.params?.sessionID;
  };
  const runs = (await dogged.list({})).sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  if (runs.length === 0)
    return api.ui.toast({ variant: "info", title: "Dogged", message: "No runs yet. Start one with /goal." });
  const options = runs.map((run) => ({
    title: runLine(run),
    value: run.id,
    category: isOwn(run) ? "This chat" : "This project",
    onSelect: reporting(api, () => showRun(api, dogged, run.id)),
  }));
  show(api, () => api.ui.DialogSelect({ title: "Dogged runs", options }));
}

export default {
  id: "dogged",
  async tui(api: TuiApi, options?: unknown): Promise<void> {
    const run = reporting(api, async () => {
      const node = await findNode(parseOptions(options).node, process.env);
      const onWarning = (message: string): void => api.ui.toast({ variant: "info", title: "Dogged", message });
      await showRuns(api, await openDogged({ cwd: api.state.path.directory, runner: { node }, onWarning }));
    });
    const command = {
      name: "dogged.runs",
      title: "Dogged runs",
      category: "Dogged",
      namespace: "palette",
      slashName: "dogged",
      run,
    };
    const key = keyOf(options);
    const bindings = key === "none" ? [] : [{ key, cmd: command.name, desc: command.title, group: command.category }];
    api.keymap.registerLayer({ commands: [command], bindings });
  },
};
