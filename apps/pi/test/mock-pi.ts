import { openDogged } from "@dogged/sdk";
import { fakeClock, type OnFinished, until } from "@dogged/testkit";
import { ownerProject } from "../../../packages/sdk/test/owner-project.js";
import extension from "../src/extension.js";

/** The entries of a session that has used Dogged. */
export const usedBefore = () => [{ type: "custom", customType: "dogged" }];

export async function mockPi(onFinished: OnFinished, files = {}) {
  const project = await ownerProject(openDogged, onFinished, files);

  /** Loads the extension into a session. Like pi, it throws if it is used after its shutdown. */
  async function open(id: string, { entries = usedBefore(), hasUI = true, env = {} } = {}) {
    const clock = fakeClock(Date.now());
    const [handlers, tools, commands] = [new Map(), new Map(), new Map()];
    const state = {
      idle: true,
      losesMessages: false,
      closed: false,
      sent: [],
      shown: [],
      dialogs: [],
      widget: undefined,
    };
    const live =
      (work) =>
      (...args) => {
        if (state.closed) throw new Error("This extension's context is stale.");
        return work(...args);
      };
    const ui = {
      notify: live((text) => state.shown.push(text)),
      setWidget: live((_key, widget) => Object.assign(state, { widget })),
      select: live(
        (title, _choices, { signal }) =>
          new Promise((choose) => {
            signal.addEventListener("abort", () => choose(undefined));
            state.dialogs.push({ title, choose, signal });
          }),
      ),
    };
    const sessionManager = { getSessionId: () => id, getEntries: live(() => entries) };
    const context = {
      ui,
      hasUI,
      cwd: project.cwd,
      model: { provider: "p", id: "m" },
      sessionManager,
      isIdle: live(() => state.idle),
    };
    const pi = {
      on: (event, handler) => handlers.set(event, handler),
      registerTool: (tool) => tools.set(tool.name, tool),
      registerCommand: (name, command) => commands.set(name, command),
      appendEntry: live((customType) => entries.push({ type: "custom", customType })),
      sendMessage: live((message, options) => {
        state.sent.push({ ...message, ...options });
        if (!state.losesMessages) entries.push({ type: "custom_message", ...message });
      }),
    };
    extension(pi, { env: { ...project.env, ...env }, clock });
    const emit = async (event: string, details = {}) => handlers.get(event)?.(details, context);
    async function close() {
      await emit("session_shutdown");
      state.closed = true;
    }
    onFinished(close);
    await emit("session_start");
    return {
      ...{ state, entries, tools, commands, emit, close },
      call: (name: string, args = {}, onUpdate?) =>
        tools.get(`dogged_${name}`).execute("1", args, undefined, onUpdate, context),
      type: (command: string, line: string) => commands.get(command).handler(line, context),
      /** Lets the next periodic check happen, and waits for its end. */
      async tick(ms = 1000) {
        await until(() => clock.wakeTimes().length);
        await clock.advance(ms);
        await until(() => clock.wakeTimes().length);
      },
    };
  }
  return { ...project, open };
}
