import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { appendRecord, openLedger } from "./ledger-writer.js";
import { CALLER_SILENCE_MS, type StartRequest } from "./protocol.js";

/** The keeper's side of one process's follow-up: it waits for the caller to do it, and does it if the caller cannot. */
export class FollowUp {
  readonly #request: StartRequest;
  readonly #decided: Promise<"caller" | "keeper">;
  #decide: (who: "caller" | "keeper") => void = () => undefined;
  #silence: NodeJS.Timeout | undefined;

  constructor(request: StartRequest) {
    this.#request = request;
    this.#decided = new Promise((resolve) => {
      this.#decide = resolve;
    });
  }

  hear(news: "busy" | "done" | "hung-up"): void {
    if (news === "busy") this.#silence?.refresh();
    else this.#decide(news === "done" ? "caller" : "keeper");
  }

  /** Call it once the result is recorded. A script that fails leaves its work undone, which is how others learn of it. */
  async complete(): Promise<void> {
    const { directory, launch } = this.#request;
    this.#silence = setTimeout(() => this.#decide("keeper"), CALLER_SILENCE_MS);
    const who = await this.#decided;
    clearTimeout(this.#silence);
    if (who === "keeper" && launch.followUp) {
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
