import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import type { ScriptView } from "@dogged/script";
import { writeFiles } from "@dogged/testkit";
import type { Tally } from "./scenario.js";

const RUNNER = fileURLToPath(new URL("../dist/script-runner-main.js", import.meta.url));

/** Fan-out, review and fix, with a failure that stands, one that a retry overcomes, a worktree and a changing input. */
const SCRIPT = `export default async function (ctx) {
  ctx.phase("draft");
  const drafts = await ctx.fanOut(["a", "b", "broken"], 2, (name) => ctx.agent("draft " + name));
  const roll = ctx.random();
  const isSameRoll = roll === (await ctx.step("keep", () => roll));
  const verdicts = [];
  for (let round = 1; round <= 3; round++) {
    ctx.phase("review");
    const review = await ctx.review({ prompt: "review", inputs: ["a.txt"] });
    verdicts.push(review.verdict);
    ctx.log("round", round, review.verdict);
    if (review.approved) break;
    ctx.phase("fix");
    await ctx.retry({ prompt: "fix", worktree: true }, { feedback: "again" });
  }
  const check = await ctx.run('echo check >> "$LAUNCHES"; cat a.txt b.txt');
  return { drafts: drafts.map(({ ok, text }) => [ok, text]), isSameRoll, verdicts, files: check.text };
}`;

const AGENT = `p=$(cat); echo "$p" | head -n 1 >> "$LAUNCHES"
case $p in
  "draft broken") exit 1;;
  draft*) echo "\${p#draft }" >> "\${p#draft }.txt"; echo drafted;;
  review*fixed*) echo "VERDICT: approve";;
  review*) echo "VERDICT: request-changes";;
  fix*again) echo fixed >> a.txt; echo done;;
  fix) exit 1;;
esac`;

const EXPECTED = {
  status: "succeeded",
  result: {
    drafts: [
      [true, "drafted"],
      [true, "drafted"],
      [false, ""],
    ],
    isSameRoll: true,
    verdicts: ["request-changes", "approve"],
    files: "a\nfixed\nb",
  },
  phases: ["draft", "review", "fix", "review"],
  failedCalls: ["draft broken"],
  misses: [],
  drift: [],
};
const LAUNCHES = ["check", "draft a", "draft b", "draft broken", "fix", "fix", "review", "review"];

interface Trial {
  readonly wasKilled: boolean;
  readonly isSame: boolean;
  readonly repeats: boolean;
  readonly events: number;
}

async function runRunner(directory: string, killAfter: number): Promise<{ stdout: string; signal: string | null }> {
  const env = {
    PATH: process.env.PATH,
    HOME: directory,
    DOGGED_HOME: join(directory, "home"),
    LAUNCHES: join(directory, "launches"),
  };
  const args = [RUNNER, join(directory, "flow.ts"), AGENT, `${killAfter}`];
  const child = spawn(process.execPath, args, {
    cwd: join(directory, "project"),
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [[, signal], stdout] = await Promise.all([once(child, "exit"), text(child.stdout)]);
  return { stdout, signal };
}

/** Runs the script, killing its runner after one event of the journal (none for 0), and then to its end. */
async function runTrial(parent: string, killAfter: number): Promise<Trial> {
  const directory = join(parent, `${killAfter}`);
  writeFiles(directory, { "flow.ts": SCRIPT, "project/README.md": "A project.\n", launches: "" });
  const first = await runRunner(directory, killAfter);
  const wasKilled = first.signal === "SIGKILL";
  const { stdout } = wasKilled ? await runRunner(directory, 0) : first;
  const { view, events }: { view: ScriptView; events: number } = JSON.parse(stdout);
  const { status, result, misses, drift } = view;
  const phases = view.phases.map(({ name }) => name);
  const seen = { status, result, phases, failedCalls: view.failedCalls.map(({ label }) => label), misses, drift };
  const launches = readFileSync(join(directory, "launches"), "utf8").trimEnd().split("\n").sort();
  const trial = {
    wasKilled,
    events,
    isSame: isDeepStrictEqual(seen, EXPECTED),
    repeats: !isDeepStrictEqual(launches, LAUNCHES),
  };
  if (!trial.isSame || trial.repeats)
    console.error(`Killed after event ${killAfter}:`, JSON.stringify({ ...seen, message: view.message, launches }));
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  return trial;
}

/** `choose` picks the events to kill after, given how many an undisturbed run has. */
export async function runScriptTrials(
  directory: string,
  choose: (events: number) => readonly number[],
): Promise<Tally[]> {
  const undisturbed = await runTrial(directory, 0);
  if (!undisturbed.isSame || undisturbed.repeats) throw new Error("The script goes wrong even when it is not killed.");
  const trials: Trial[] = [];
  for (const event of choose(undisturbed.events)) trials.push(await runTrial(directory, event));
  const killed = trials.filter(({ wasKilled }) => wasKilled);
  const tally = (fault: string, isViolation: (trial: Trial) => boolean): Tally => ({
    fault,
    trial: "kills of a script's runner, each after another journal event",
    trials: killed.length,
    violations: trials.filter(isViolation).length,
  });
  return [
    tally("different results", ({ isSame }) => !isSame),
    tally("calls repeated or lost", ({ repeats }) => repeats),
  ];
}
