import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { Launch } from "./launch.js";
import type { FollowUpNews, KeeperMessage, Reply } from "./protocol.js";

const KEEPER = new URL("../dist/keeper-main.js", import.meta.url);
const KEPT_STDERR_CHARACTERS = 2000;

/** `gone`: the keeper died, before or after it took the directory. */
export type Answer = Reply | { readonly type: "gone" };

/** A caller's end of the pipes to one keeper. It never keeps the caller alive. */
export class KeeperLink {
  /** `retired`: it takes no more requests, and exits after its last process. */
  state: "starting" | "ready" | "retired" | "gone" = "starting";
  /** What the keeper and the system said about its end. */
  lastWords = "";
  /** Resolves when the state is no longer `starting`. */
  readonly started: Promise<void>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #requests = 0;

  constructor(node: string, presence: string = "") {
    // Options meant for the caller, such as a loader or a debugger port, would slow or break the keeper.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("NODE_")));
    const child = spawn(node, [fileURLToPath(KEEPER), String(process.pid), presence], {
      cwd: "/",
      env,
      detached: true,
    });
    this.#child = child;
    const note = (text: unknown): void => {
      this.lastWords = `${this.lastWords} ${text}`.trim().slice(0, KEPT_STDERR_CHARACTERS);
    };
    this.started = new Promise((resolve) => {
      const gone = (why: string): void => {
        note(why);
        this.state = "gone";
        for (const answer of this.#waiting.values()) answer({ type: "gone" });
        this.#waiting.clear();
        resolve();
      };
      child.on("error", (error) => gone(error.message));
      child.on("close", (code, signal) => gone(`It ended with ${signal ?? `code ${code}`}.`));
      if (child.pid === undefined) return;
      child.stdin.on("error", note);
      child.stderr.on("error", note).on("data", note);
      const lines = createInterface({ input: child.stdout }).on("error", note);
      lines.on("line", (line) => {
        try {
          this.#receive(JSON.parse(line));
        } catch (error) {
          note(error);
        }
        if (this.state !== "starting") resolve();
      });
      child.unref();
      for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Partial<Socket>).unref?.();
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** `onAnswer` is called once. The state must be `ready`. Returns a function that tells of the follow-up. */
  start(directory: string, launch: Launch, onAnswer: (answer: Answer) => void): (news: FollowUpNews["news"]) => void {
    const id = ++this.#requests;
    this.#waiting.set(id, onAnswer);
    this.#child.stdin.write(`${JSON.stringify({ id, directory, launch })}\n`);
    return (news): void => {
      if (launch.followUp && this.state === "ready") this.#child.stdin.write(`${JSON.stringify({ id, news })}\n`);
    };
  }

  retire(): void {
    if (this.state === "gone" || this.state === "retired") return;
    this.state = "retired";
    this.#child.stdin?.end();
  }

  #receive(message: KeeperMessage): void {
    if (message.type === "ready") {
      if (this.state === "starting") this.state = "ready";
      return;
    }
    // A ledger without a result can be settled by others only once its keeper is dead.
    if (message.type === "failed") this.retire();
    this.#waiting.get(message.id)?.(message);
    this.#waiting.delete(message.id);
  }
}
