import { PassThrough, Writable } from "node:stream";
import { parseDuration } from "@dogged/sdk";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createChatServer } from "./server.js";

export interface StdioOptions {
  readonly cwd?: string | undefined;
  readonly chat?: string | undefined;
  /** How long a wait lasts if the call does not say, such as `50s`. */
  readonly wait?: string | undefined;
}

/** Keeps stdout for the protocol. What anything else prints, such as a project's plugin, goes to stderr. */
function claimStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // A failed write is an error of stdout itself, which ends the serving.
  return new Writable({ write: (chunk: Buffer, _encoding, done): void => void write(chunk, () => done()) });
}

function clientGone(): Promise<void> {
  return new Promise((resolve) => {
    const leave = (): void => resolve();
    process.stdin.once("end", leave).once("error", leave);
    process.stdout.on("error", leave);
    process.once("SIGINT", leave).once("SIGTERM", leave);
  });
}

/** Serves until the client leaves, and gives the exit code. The runs go on. */
export async function serveStdio({ cwd, chat, wait }: StdioOptions): Promise<number> {
  const waitMs = wait === undefined ? undefined : (parseDuration(wait) ?? 0);
  if (waitMs === 0) {
    console.error(`error: --wait takes a duration such as 50s or 10m, not ${JSON.stringify(wait)}.`);
    return 2;
  }
  const output = claimStdout();
  const onWarning = (message: string): void => console.error(`warning: ${message}`);
  const { server, close } = createChatServer({ cwd, chat, waitMs, onWarning });
  const gone = clientGone();
  // The transport would close at the end of its input, and drop the answers that are still to come.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  await server.connect(new StdioServerTransport(input, output));
  await gone;
  await close();
  await new Promise((resolve) => output.end(resolve));
  return 0;
}
