import { existsSync } from "node:fs";
import { hasCode } from "@dogged/errors";
import { followLines, inspectProcess, outputPaths } from "@dogged/supervisor";
import { livenessOf, systemClock } from "@dogged/system";
import { createRedactor, plainText } from "@dogged/text";
import type { AgentDriver, AgentEvent, Environment } from "../contracts/driver.js";
import {
  findStart,
  isCallFinished,
  readStart,
  START_NUMBERS,
  type StartRecord,
  startDirectory,
} from "./call-directory.js";
import { isPacked, readPacked } from "./packed-calls.js";
import { TextCleaner } from "./text-cleaner.js";

export type TranscriptEvent = AgentEvent | { readonly type: "prompt"; readonly text: string };

export interface TranscriptOptions {
  /** Wait for more until the call is over, or until its process has ended and nobody is left to go on with it. */
  readonly follow?: boolean | undefined;
  /** Ends the following. What has been written by then is still given. */
  readonly signal?: AbortSignal | undefined;
  /** Whose secrets are masked. Default: this process's. */
  readonly env?: Environment | undefined;
}

const POLL_MS = 50;

async function* followedLines(directory: string, isOver: () => Promise<boolean>): AsyncGenerator<string> {
  const done = new AbortController();
  if (await isOver()) done.abort();
  const watching = (async () => {
    while (!done.signal.aborted && !(await isOver())) await systemClock.sleep(POLL_MS);
  })().finally(() => done.abort());
  const settled = Promise.allSettled([watching]);
  try {
    yield* followLines(outputPaths(directory).stdout, { signal: done.signal });
  } finally {
    done.abort();
    await settled;
  }
  await watching;
}

/** The lines of a process's stdout, until `isOver`. The file may be packed before or while it is read. */
async function* linesOf(directory: string, isOver: () => Promise<boolean>): AsyncGenerator<string> {
  const { stdout } = outputPaths(directory);
  let given = 0;
  try {
    for await (const line of followedLines(directory, isOver)) {
      given++;
      yield line;
    }
  } catch (error) {
    if (!hasCode(error, "ENOENT") || !isPacked(directory)) throw error;
  }
  const packed = existsSync(stdout) ? "" : String(readPacked(stdout) ?? "");
  if (packed)
    yield* packed
      .replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .slice(given);
}

/** What an agent call was asked and what it did, as plain text with secrets masked. It may run in any process. */
export async function* readTranscript(
  directory: string,
  driver: AgentDriver,
  { follow = false, signal, env = process.env }: TranscriptOptions = {},
): AsyncGenerator<TranscriptEvent, void> {
  const redact = createRedactor(env);
  const clean = (text: string): string => redact(plainText(text));
  const isOver = (): boolean => !follow || signal?.aborted === true || isCallFinished(directory) || isPacked(directory);
  const isOrphan = (path: string): boolean => {
    const watcher = readStart(path)?.watcher;
    return !watcher || livenessOf(watcher) === "dead";
  };

  async function awaitStart(number: number): Promise<StartRecord | undefined> {
    for (;;) {
      // Judged before the look, or a start recorded between the two would be missed.
      const over = isOver() || (number > 1 && isOrphan(startDirectory(directory, number - 1)));
      const start = findStart(startDirectory(directory, number));
      if (start || over) return start;
      await systemClock.sleep(POLL_MS);
    }
  }

  for (const number of START_NUMBERS) {
    const start = await awaitStart(number);
    if (!start) return;
    const path = startDirectory(directory, number);
    const hasEnded = async (): Promise<boolean> => {
      if (isOver() || !existsSync(path)) return true;
      const { state } = await inspectProcess(path);
      return state === "absent" ? isOrphan(path) : state !== "running";
    };
    yield { type: "prompt", text: clean(start.request.prompt) };
    const reader = driver.reader(start.request, start);
    const cleaner = new TextCleaner(clean);
    for await (const line of linesOf(path, hasEnded)) {
      for (const event of reader.read(line)) {
        const text = event.type === "text" ? cleaner.add(event.text) : cleaner.flush();
        if (text) yield { type: "text", text };
        if (event.type === "tool-started") yield { ...event, name: clean(event.name), detail: clean(event.detail) };
        else if (event.type === "notice") yield { ...event, text: clean(event.text) };
        else if (event.type !== "text") yield event;
      }
    }
    const text = cleaner.flush();
    if (text) yield { type: "text", text };
  }
}
