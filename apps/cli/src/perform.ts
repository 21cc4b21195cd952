import { once } from "node:events";
import { Writable } from "node:stream";
import { DoggedError, PROGRAM } from "@dogged/errors";
import {
  type CommandSpec,
  chosenCall,
  isRunView,
  lostRunsHint,
  type RunView,
  resultText,
  withFilesRead,
} from "@dogged/sdk";
import { appBeside, ownCommand } from "./host-settings.js";
import { type Globals, type Invocation, invoke } from "./invocation.js";
import { isTerminal, paint, stdoutClosed, write } from "./output.js";
import { jsonArrayPieces, logPieces } from "./render/logs.js";
import { renderList, renderRun } from "./render/run.js";

/** The operation that gets an input checks it. */
type Handler = (invocation: Invocation, input: never, usual: () => Promise<number>) => Promise<number>;

async function writeAll(pieces: AsyncIterable<string>): Promise<number> {
  for await (const piece of pieces) await write(piece);
  return 0;
}

/** What any operation's command does: call it, and show what it gives. */
async function callOperation(
  invocation: Invocation,
  spec: Pick<CommandSpec, "operation" | "onInterrupt">,
  given: Record<string, unknown>,
): Promise<number> {
  const { dogged, json, progress } = invocation;
  const named = dogged.operations.find(({ name }) => name === spec.operation);
  if (!named) throw new DoggedError("usage", `There is no operation ${spec.operation}.`, { hint: `${PROGRAM} --help` });
  const read = await withFilesRead(named, given, { cwd: dogged.cwd, stdin: () => process.stdin });
  const [operation, input] = chosenCall(dogged.operations, named, read);
  const { start, drive, stream, render, exitCode } = operation.definition;
  const rendered = (result: unknown): string =>
    !render && isRunView(result)
      ? renderRun(result)
      : resultText(operation, { result, input, reader: "person" }, dogged.runtime.host.redact, paint);
  const onProgress = (line: string): void => progress.say(line);
  if (start ?? drive) {
    const launch = (options: object): Promise<RunView> =>
      operation.call(input, { ...dogged, ...options, onProgress }) as Promise<RunView>;
    return invocation.drive(input.detach === true, launch);
  }
  const signal = spec.onInterrupt ? invocation.interruption(spec.onInterrupt) : stream && stdoutClosed;
  const result = await operation.call(input, { ...dogged, signal, onProgress });
  if (!stream) return (await invocation.show(result, rendered)) || (exitCode?.(result) ?? 0);
  const items = result as AsyncIterable<unknown>;
  if (json) return writeAll(jsonArrayPieces(items));
  for await (const item of items) await write(`${rendered(item)}\n`);
  return 0;
}

/** The commands that need more of a terminal than a rendering can say. */
const HANDLERS: Readonly<Record<string, Handler>> = {
  async list(invocation, input: { all?: boolean }): Promise<number> {
    const runs = await invocation.dogged.list(input);
    const { host } = invocation.dogged.runtime;
    const hint = runs.length === 0 && !input.all && lostRunsHint(host.project);
    if (hint) host.warn(hint);
    return invocation.show(runs, renderList);
  },
  logs({ dogged, json }, input): Promise<number> {
    const entries = dogged.logs(input, { signal: stdoutClosed });
    return writeAll(json ? jsonArrayPieces(entries) : logPieces(entries));
  },
  async events({ dogged }, input): Promise<number> {
    for await (const event of dogged.events(input, { signal: stdoutClosed })) await write(`${JSON.stringify(event)}\n`);
    return 0;
  },
  async wait(invocation, { id: text, timeout }: { id: string; timeout?: string }): Promise<number> {
    const { dogged, progress } = invocation;
    const { id } = await dogged.status({ id: text });
    const over = new AbortController();
    const [view] = await Promise.all([
      dogged.wait({ id, timeout }).finally(() => timeout && over.abort()),
      progress.follow(dogged, id, over.signal),
    ]);
    return invocation.showStop(view);
  },
  /** Piped, a patch must stay exact for `git apply`. */
  async diff({ dogged, json }, input: { id: string; stat?: boolean; raw?: boolean }, usual): Promise<number> {
    if (json || input.stat || isTerminal(process.stdout)) return usual();
    const output = new Writable({ write: (chunk, _encoding, done) => void write(chunk).then(() => done(), done) });
    const { patch, masked } = await dogged.diff(input, { output });
    if (masked) dogged.runtime.host.warn("This diff is masked, and cannot be applied. Add --raw for the exact one.");
    await write(patch);
    return 0;
  },
  init(invocation, input: { host?: string }, usual): Promise<number> {
    const request = input.host && { ...input, command: ownCommand(), from: appBeside(input.host) };
    if (request) return callOperation(invocation, { operation: "initHost" }, request);
    const [flag] = Object.keys(input);
    if (!flag) return usual();
    throw new DoggedError("usage", `--${flag} goes with --host.`, { hint: `${PROGRAM} init --host pi --${flag}` });
  },
  async demo(invocation, { kind, keep = false }: { kind?: string; keep?: boolean }): Promise<number> {
    const script =
      kind === "backlog" ? (await import("./demo-backlog.js")).backlogDemo : (await import("./demo.js")).goalDemo;
    return (await import("./demo-stage.js")).runDemo(script, invocation, keep);
  },
  async ui(invocation, input): Promise<number> {
    const { startDashboard } = await import("@dogged/dashboard/source");
    const { url, port, close } = await startDashboard(invocation.dogged, input);
    const stopped = once(invocation.interruption(), "abort");
    const note = "Whoever has this address can steer your runs. Ctrl-C closes the dashboard, and stops no run.";
    await invocation.show({ url, port }, () => `${paint("cyan", url)}\n${paint("dim", note)}`);
    await stopped;
    await close();
    return 0;
  },
};

/** Opens the project, does a command's work, and gives its exit code. */
export function perform(spec: CommandSpec, input: Record<string, unknown>, globals: Globals): Promise<number> {
  return invoke(globals, (invocation) => {
    const usual = (): Promise<number> => callOperation(invocation, spec, input);
    const handler = Object.hasOwn(HANDLERS, spec.name) ? HANDLERS[spec.name] : undefined;
    return handler ? handler(invocation, input as never, usual) : usual();
  });
}
