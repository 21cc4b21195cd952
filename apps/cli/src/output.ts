import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import type { ErrorData } from "@dogged/errors";
import { type Rendering, renderedText, type Style } from "@dogged/sdk";

type Stream = NodeJS.WriteStream;

const COLOURS = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

export function isTerminal(stream: Stream): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb";
}

/** Text from a user or an agent, with nothing in it that a terminal would obey. */
export function inert(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, "");
}

/** Styles `text` if the stream shows colour. Every text that is printed for people goes through here or `inert`. */
export function paint(style: Style | undefined, text: string, stream: Stream = process.stdout): string {
  const [on, off] = style && isTerminal(stream) && !process.env.NO_COLOR ? COLOURS[style] : [];
  return on === undefined ? inert(text) : `\x1b[${on}m${inert(text)}\x1b[${off}m`;
}

export const painted = (rendering: Rendering): string => renderedText(rendering, paint);

const closed = new AbortController();

/** Fires when nobody reads stdout any more. */
export const stdoutClosed: AbortSignal = closed.signal;

/** A reader that goes away, as `head` does, must not end a run. */
export function ignoreClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
      if (stream === process.stdout) closed.abort();
    });
  }
}

/** Waits for a slow reader, so that a long stream takes no memory. */
export async function write(text: string | Uint8Array): Promise<void> {
  if (stdoutClosed.aborted || process.stdout.write(text)) return;
  await once(process.stdout, "drain", { signal: stdoutClosed }).catch((error: unknown) => {
    if (!stdoutClosed.aborted) throw error;
  });
}

export function writeJson(value: unknown): Promise<void> {
  return write(`${JSON.stringify(value, null, 2)}\n`);
}

export function writeError(error: ErrorData, json: boolean): void {
  if (json) process.stdout.write(`${JSON.stringify({ error }, null, 2)}\n`);
  const { stderr } = process;
  stderr.write(
    `${paint("red", "error:", stderr)} ${inert(error.message)} ${paint("dim", `[${error.code}]`, stderr)}\n`,
  );
  stderr.write(`${paint("cyan", "hint:", stderr)} ${inert(error.hint)}\n`);
}

export function writeWarning(message: string): void {
  process.stderr.write(`${paint("yellow", "warning:", process.stderr)} ${inert(message)}\n`);
}

/** Exits once all output is out, whatever timers a script or a plugin has left behind. */
export async function flushAndExit(): Promise<never> {
  const flushed = (stream: Stream): Promise<unknown> => new Promise((resolve) => stream.write("", resolve));
  await Promise.all([process.stdout, process.stderr].map(flushed));
  process.exit();
}
