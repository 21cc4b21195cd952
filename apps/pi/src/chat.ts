import { messageOf } from "@dogged/errors";
import {
  type ChatContext,
  type ChatNotifier,
  type ChatResult,
  chatTools,
  type Dogged,
  type DoggedOptions,
  openDogged,
  plainText,
  preferAgent,
  type RunView,
  runLine,
  startChatNotifier,
} from "@dogged/sdk";
import { ApprovalDialogs } from "./approvals.js";
import { noticeSender } from "./notices.js";
import { DOGGED, type Pi, type PiContext } from "./pi.js";

type CallOptions = Pick<ChatContext, "signal" | "onProgress">;

const MOST_IN_WIDGET = 5;

function widgetLines(runs: readonly RunView[]): string[] {
  const lines = runs.slice(0, MOST_IN_WIDGET).map((run) => `Dogged ${runLine(run)}`);
  return runs.length > lines.length ? [...lines, `and ${runs.length - lines.length} more: /dogged list`] : lines;
}

/** One pi session, as the chat of its runs. Once it is closed it never touches pi again, which would throw. */
export class Chat {
  private readonly pi: Pi;
  private readonly context: PiContext;
  private readonly options: DoggedOptions;
  private readonly id: string | undefined;
  private readonly closing = new AbortController();
  private readonly dialogs: ApprovalDialogs | undefined;
  private release = new AbortController();
  private notifier: ChatNotifier | undefined;
  private widget = "";
  /** News from while the session was closed is added to it without starting a turn. */
  private caughtUp = false;

  constructor(pi: Pi, context: PiContext, options: DoggedOptions) {
    const session = context.sessionManager.getSessionId();
    this.pi = pi;
    this.context = context;
    this.options = { ...options, cwd: context.cwd, onWarning: (message) => this.warn(message) };
    this.id = session ? `pi:${session}` : undefined;
    this.dialogs = context.hasUI
      ? new ApprovalDialogs({
          ui: context.ui,
          signal: this.closing.signal,
          decide: async (decision, { id }, { node, tree }) =>
            this.say(await this.call(`dogged_${decision}`, { id, node, tree })),
          onError: (error) => this.warn(messageOf(error)),
        })
      : undefined;
  }

  /** A session that never used Dogged watches no runs. */
  async start(): Promise<void> {
    if (this.hasUsedDogged()) await this.open();
    await this.check();
    this.caughtUp = true;
  }

  /** The config may have changed, so each call opens the project anew. */
  async open(): Promise<Dogged> {
    const dogged = await openDogged(this.options);
    if (!this.closing.signal.aborted) this.notifier ??= this.watch(dogged);
    return dogged;
  }

  async call(name: string, args: unknown, { signal, onProgress }: CallOptions = {}): Promise<ChatResult> {
    const { model } = this.context;
    const releases = [signal, this.closing.signal, name === "dogged_wait" ? this.release.signal : undefined];
    const released = AbortSignal.any(releases.filter((each) => each !== undefined));
    const dogged = await this.open();
    const tool = chatTools(dogged).find((known) => known.name === name);
    if (!tool) throw dogged.configError ?? new Error(`There is no tool ${name}.`);
    const prepareGoal = preferAgent(dogged, "pi", model && `${model.provider}/${model.id}`);
    const result = await tool.call(args, { dogged, chat: this.id, signal: released, onProgress, prepareGoal });
    void this.check();
    return result;
  }

  /** Where there is a user to ask, the model approves only with their consent. */
  async callForModel(name: string, args: unknown, options: CallOptions): Promise<ChatResult> {
    if (name === "dogged_approve" && this.dialogs) {
      const { id = "this session's run", node = "the waiting node" } = (args ?? {}) as { id?: unknown; node?: unknown };
      if (!(await this.dialogs.permits(`${node} of ${id}`, options.signal ?? this.closing.signal))) {
        return { text: "The user did not allow that approval.", data: {}, isError: true };
      }
    }
    return this.call(name, args, options);
  }

  /** Shows a result that the user asked for. The model reads it too, unless it is `forUserOnly`. */
  say({ text, isError }: Pick<ChatResult, "text" | "isError">, forUserOnly: boolean = isError === true): void {
    if (this.closing.signal.aborted) return;
    const { hasUI, ui } = this.context;
    // A message shows only when the model's turn is over.
    if (hasUI && (forUserOnly || !this.context.isIdle())) ui.notify(plainText(text), isError ? "error" : "info");
    if (hasUI && forUserOnly) return;
    this.pi.sendMessage({ customType: DOGGED, content: plainText(text), display: true }, { triggerTurn: false });
  }

  /** Releases the waits of the model's present turn, also those that it has yet to begin. */
  releaseWaits(): void {
    this.release.abort();
  }

  beginTurn(): void {
    this.release = new AbortController();
  }

  async check(): Promise<void> {
    await this.notifier?.check();
  }

  async close(): Promise<void> {
    if (this.widget && !this.closing.signal.aborted) this.context.ui.setWidget(DOGGED, undefined);
    this.closing.abort();
    await this.notifier?.close();
  }

  private hasUsedDogged(): boolean {
    return this.context.sessionManager.getEntries().some(({ customType }) => customType === DOGGED);
  }

  private watch(dogged: Dogged): ChatNotifier {
    if (!this.hasUsedDogged()) this.pi.appendEntry(DOGGED);
    const { hasUI, ui } = this.context;
    const deliver = noticeSender(this.pi, this.context, () => dogged.runtime.host.clock.now());
    return startChatNotifier({
      dogged,
      serves: (chat) => chat === this.id,
      // An approval has its dialog, and pi without a UI exits after the turn that it was asked for.
      deliver: (notice) => deliver(notice, this.caughtUp && hasUI && !notice.approval),
      onRuns: (runs) => {
        this.dialogs?.show(runs);
        const lines = hasUI ? widgetLines(runs) : [];
        if (lines.join("\n") !== this.widget) ui.setWidget(DOGGED, lines.length > 0 ? lines : undefined);
        this.widget = lines.join("\n");
      },
    });
  }

  private warn(message: string): void {
    const text = `Dogged: ${plainText(message)}`;
    if (!this.closing.signal.aborted && this.context.hasUI) this.context.ui.notify(text, "warning");
    else console.error(text);
  }
}
