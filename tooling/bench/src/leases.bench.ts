import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { openLeases } from "@dogged/locks-and-leases";
import { type Benchmark, compare, type Measurement, median } from "./benchmark.js";

/** Module source for a process: `setUp` runs at its start, and `take` is the statement that gets the lock at `path`. */
interface Locker {
  readonly setUp: string;
  readonly take: string;
}

const ROUNDS = 5;
const CYCLES = 1000;
const importOf = (name: string): string => `await import(${JSON.stringify(import.meta.resolve(name))})`;

const OURS: Locker = {
  setUp: `const { openLeases } = ${importOf("@dogged/locks-and-leases")};`,
  take: `await openLeases(path).acquire("key");`,
};

/** Stops for good just before the swap, inside the gate. */
const OURS_HALF_WAY: Locker = {
  setUp: `${OURS.setUp} const { systemDisk } = ${importOf("@dogged/system")};`,
  take: `await (await openLeases(path).acquire("key")).release();
    const rename = () => new Promise(() => console.log(0));
    await openLeases(path, { disk: { ...systemDisk, rename } }).acquire("key");`,
};

const PEER: Locker = {
  setUp: `const { lock } = (${importOf("proper-lockfile")}).default;`,
  take: `await lock(path, { realpath: false, stale: 2000, retries: { retries: 1000, factor: 1, minTimeout: 10 } });`,
};

async function start(
  { setUp, take }: Locker,
  path: string,
): Promise<{ take(): Promise<number>; kill(): Promise<void> }> {
  const source = `const path = process.argv[1]; ${setUp}
    process.stdin.on("data", async () => { const start = performance.now(); ${take} console.log(performance.now() - start); });
    console.log(0);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", source, path], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const failure = exit.then(() => Promise.reject(new Error("A locking process ended early.")));
  const answer = async (): Promise<number> => Number(await Promise.race([once(child.stdout, "data"), failure]));
  await answer();
  return {
    take(): Promise<number> {
      child.stdin.write("\n");
      return answer();
    },
    async kill(): Promise<void> {
      child.kill("SIGKILL");
      await exit;
    },
  };
}

/** The successor is a new process, so ours pays for loading proper-lockfile; the baseline has it loaded already. */
async function takeoverMs(holding: Locker, taking: Locker, path: string): Promise<number> {
  const [holder, successor] = await Promise.all([start(holding, path), start(taking, path)]);
  try {
    await holder.take();
    await holder.kill();
    return await successor.take();
  } finally {
    await Promise.all([holder.kill(), successor.kill()]);
  }
}

async function takeovers(directory: string): Promise<Measurement[]> {
  const rounds: { peer: number; held: number; halfWay: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({
      // Its first lock is stamped up to a second ahead. A second lock is not, so this is its true minimum.
      peer: await takeoverMs(
        { ...PEER, take: `await (${PEER.take.slice(0, -1)})(); ${PEER.take}` },
        PEER,
        join(directory, `peer-${round}`),
      ),
      held: await takeoverMs(OURS, OURS, join(directory, `held-${round}`)),
      halfWay: await takeoverMs(OURS_HALF_WAY, OURS, join(directory, `half-${round}`)),
    });
  }
  const peerMs = median(rounds.map(({ peer }) => peer));
  const row = (work: string, oursMs: number): Measurement => ({
    work,
    ours: `${oursMs.toFixed(1)} ms`,
    baseline: `${peerMs.toFixed(0)} ms, proper-lockfile at its 2 s minimum`,
    result: `${(peerMs / oursMs).toFixed(1)}× faster`,
    target: "≥ 20×",
    met: peerMs / oursMs >= 20,
  });
  return [
    row("takeover from a killed holder", median(rounds.map(({ held }) => held))),
    row("takeover from a process killed while acquiring", median(rounds.map(({ halfWay }) => halfWay))),
  ];
}

async function freeLease(directory: string): Promise<Measurement> {
  const { lock } = (await import("proper-lockfile")).default;
  const leases = openLeases(join(directory, "free"));
  const repeat = (cycle: () => Promise<void>) => async (): Promise<void> => {
    for (let done = 0; done < CYCLES; done++) await cycle();
  };
  const { oursMs, baselineMs } = await compare(
    ROUNDS,
    repeat(async () => (await leases.acquire("key", { durable: false })).release()),
    repeat(async () => (await lock(join(directory, "plain"), { realpath: false }))()),
  );
  return {
    work: "acquire and release a free lease, not durable",
    ours: `${(oursMs / CYCLES).toFixed(2)} ms`,
    baseline: `${(baselineMs / CYCLES).toFixed(2)} ms, proper-lockfile alone`,
    result: `${(oursMs / baselineMs).toFixed(1)}× the time`,
    target: "≤ 1 ms",
    met: oursMs / CYCLES <= 1,
  };
}

const leases: Benchmark = async (directory) => [...(await takeovers(directory)), await freeLease(directory)];

export default leases;
