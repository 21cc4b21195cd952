import { fork } from "node:child_process";
import { once } from "node:events";
import type { Order } from "./lease-racer-main.js";

export interface Racer {
  readonly pid: number | undefined;
  /** Rejects if the process fails, and gives `false` if `kill` ends it first. */
  ask(order: Order): Promise<boolean>;
  suspend(): void;
  resume(): void;
  kill(): Promise<void>;
}

export type StartRacer = () => Promise<Racer>;

const MAIN = new URL("../dist/lease-racer-main.js", import.meta.url);

/** Runs `work` with a way to start racers on the leases in `directory`, and leaves none of them behind. */
export async function withRacers<T>(directory: string, work: (start: StartRacer) => Promise<T>): Promise<T> {
  const racers: Racer[] = [];
  async function start(): Promise<Racer> {
    const child = fork(MAIN, [directory], { execArgv: [] });
    const exit = once(child, "exit");
    const answer = (): Promise<boolean> =>
      Promise.race([
        once(child, "message").then(([value]) => value === true),
        exit.then(([code, signal]) => {
          if (signal === "SIGKILL") return false;
          throw new Error(`A racer exited with ${code ?? signal}.`);
        }),
      ]);
    const racer: Racer = {
      pid: child.pid,
      ask(order: Order): Promise<boolean> {
        child.send(order);
        return answer();
      },
      suspend: () => void child.kill("SIGSTOP"),
      resume: () => void child.kill("SIGCONT"),
      async kill(): Promise<void> {
        child.kill("SIGKILL");
        await exit;
      },
    };
    racers.push(racer);
    await answer();
    return racer;
  }
  try {
    return await work(start);
  } finally {
    await Promise.all(racers.map((racer) => racer.kill()));
  }
}
