import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "@dogged/testkit";
import type { Scenario, Tally } from "./scenario.js";

const OWNER = fileURLToPath(new URL("../../../packages/core/test/runtime/owner.mjs", import.meta.url));
const RACES = 10;
const RACERS = 16;

/** Work that gives the same files however often a pause makes it start again. */
const STAGES = [
  [
    { agent: "mark a; echo a > a.txt; echo done", isolate: { setup: "true" } },
    { agent: "mark b; fail auth", fallbacks: ["mark c; echo c > c.txt; echo done"], isolate: true },
  ],
  [
    {
      child: {
        stages: [[{ sh: "mark d; cat a.txt c.txt > d.txt", writes: ["d.txt"] }], [{ agent: "mark e; echo done" }]],
      },
    },
  ],
  [{ sh: "mark f; cat d.txt > result.txt" }],
];
const WORKERS = [..."abcdef"];

interface Place {
  readonly root: string;
  readonly control: string;
  /** Starts or resumes the run in a new process, and gives what that printed: nothing if it was killed. */
  own(job: object): Promise<string>;
  starts(name: string): number;
}

function placeIn(directory: string): Place {
  const [root, control] = [join(directory, "project"), join(directory, "control")];
  for (const path of [root, control]) mkdirSync(path, { recursive: true });
  const env = { PATH: process.env.PATH, DOGGED_HOME: join(directory, "home"), CONTROL: control };
  return {
    root,
    control,
    async own(job: object): Promise<string> {
      const args = [OWNER, JSON.stringify({ root, id: "r", ...job })];
      const owner = spawn(process.execPath, args, { env, stdio: ["pipe", "pipe", "inherit"] });
      const [printed] = await Promise.all([owner.stdout.toArray(), once(owner, "exit")]);
      return printed.join("").trim();
    },
    starts: (name) =>
      existsSync(join(control, name)) ? readFileSync(join(control, name), "utf8").split("\n").length - 1 : 0,
  };
}

function hasRightFiles({ root }: Place): boolean {
  const names = readdirSync(root).sort().join();
  return names === "a.txt,c.txt,d.txt,result.txt" && readFileSync(join(root, "result.txt"), "utf8") === "a\nc\n";
}

/** Disturbs a run after its first event, a second run after its second, and so on until one gets through. */
async function sweep(directory: string, how: "dieAfter" | "pauseAfter", trial: string): Promise<Tally[]> {
  let [trials, wrong, repeated] = [0, 0, 0];
  for (; ; trials++) {
    const place = placeIn(join(directory, `${how}-${trials}`));
    if ((await place.own({ request: { stages: STAGES }, [how]: trials + 1 })) === "succeeded") break;
    if ((await place.own({})) !== "succeeded" || !hasRightFiles(place)) wrong++;
    if (WORKERS.some((name) => place.starts(name) !== 1)) repeated++;
  }
  const different = { fault: "runs with a different result", trial, trials, violations: wrong };
  return how === "pauseAfter"
    ? [different]
    : [different, { ...different, fault: "calls started twice", violations: repeated }];
}

async function race(directory: string): Promise<boolean> {
  const place = placeIn(directory);
  await place.own({ request: { stages: [[{ agent: "mark a; hold go; echo done" }]] }, dieAt: "step.noted" });
  let refused = 0;
  const ends = Array.from({ length: RACERS }, async () => {
    const end = await place.own({});
    refused++;
    return end;
  });
  await until(() => refused >= RACERS - 1, 60_000).finally(() => writeFileSync(join(place.control, "go"), ""));
  const others = (await Promise.all(ends)).filter((end) => end !== "run-busy");
  return others.join() === "succeeded" && place.starts("a") === 1;
}

const runtime: Scenario = async (directory) => {
  const kills = await sweep(directory, "dieAfter", "kills of a runner, one after each journal event");
  const pauses = await sweep(directory, "pauseAfter", "pauses of a run, one after each journal event");
  let violations = 0;
  for (let index = 0; index < RACES; index++) if (!(await race(join(directory, `race-${index}`)))) violations++;
  const trial = `races of ${RACERS} processes to resume a killed run`;
  return [...kills, ...pauses, { fault: "races without exactly one runner", trial, trials: RACES, violations }];
};

export default runtime;
