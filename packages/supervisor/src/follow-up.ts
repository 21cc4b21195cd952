import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { appendRecord, openLedger } from "./ledger-writer.js";
import { CALLER_SILENCE_MS, type StartRequest } from "./protocol.js";

/** The keeper's side of one process's follow-up: it waits for the caller to do it, and does it if the caller cannot. */
export class FollowUp {
  /** Aborted with the news that decides who does it. */
  readonly #decided = new AbortController();
  #silence: NodeJS.Timeout | undefined;

  hear(news: "busy" | "done" | "hung-up"): void {
    if (news === "busy") this.#silence?.refresh();
    else this.#decided.abort(news);
  }

  /** Call it once the result is recorded. A script that fails leaves its work undone, which is how others learn of it. */
  async complete({ directory, launch }: StartRequest): Promise<void> {
    const { signal } = this.#decided;
    this.#silence = setTimeout(() => this.hear("hung-up"), CALLER_SILENCE_MS);
    if (!signal.aborted) await once(signal, "abort");
    clearTimeout(this.#silence);
    if (signal.reason === "hung-up" && launch.followUp) {
      const { script, args } = launch.followUp;
      await once(spawn(process.execPath, [script, ...args], { stdio: "ignore" }), "close");
    }
    const fd = openLedger(directory);
    try {
      appendRecord(fd, { type: "followed" });
    } finally {
      closeSync(fd);
    }
  }
}
