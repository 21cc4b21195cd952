import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, promisify } from "node:util";
import type { NodeView, RunView } from "@dogged/sdk";
import { writeFiles } from "@dogged/testkit";
import type { Tally } from "./scenario.js";

const MAIN = fileURLToPath(new URL("../dist/dag-runner-main.js", import.meta.url));

const AGENT = `
prompt=$(cat)
echo "$DOGGED_STEP" >> "$STARTS"
case "$prompt" in
  *"=== TASK"*) printf '=== ANSWER left ===\\nx\\ny\\n=== ANSWER right ===\\nz\\n';;
  *"This is a review"*) echo "VERDICT: approve";;
  *"GOAL: complete"*) echo reached >> goal.txt; echo "GOAL: complete";;
  *"Build this"*) echo built >> f.txt; echo built;;
  *) echo "answer of $DOGGED_STEP";;
esac`;

/** Every kind of node. Files are appended to, so work that is done twice shows. */
const EVERY_KIND = `
args: { task: , check: }
coalesce: true
nodes:
  left: { prompt: List, role: explorer }
  right: { prompt: List, role: explorer }
  fan:
    needs: [left, right]
    each: nodes.left.output
    do:
      isolate: true
      env: { NAME: "{{ item }}" }
      run: echo "$DOGGED_STEP" >> "$STARTS"; echo "$NAME" >> "$NAME.txt"
      writes: "{{ item }}.txt"
  flaky: { needs: fan, retry: 1, run: 'echo flaky >> "$STARTS"; test $DOGGED_TRY = 2' }
  never: { needs: flaky, if: "false", run: exit 1 }
  loop:
    needs: never
    repeat: 3
    nodes:
      build: { prompt: Build this, role: implementer }
      verify: { needs: build, run: test $(wc -l < f.txt) -ge 2 }
  goal: { needs: loop, goal: Make goal.txt, checks: test -s goal.txt }
  ship: { needs: goal, approval: Ship it? }
`;

export type Subject = "feature" | "every-kind";

interface Ending {
  readonly events: number;
  readonly result: unknown;
  readonly starts: readonly string[];
}

/** `undefined` if the runner was not killed, as this run had fewer events. */
async function trial(directory: string, subject: Subject, killAfter: number): Promise<Ending | undefined> {
  const base = join(directory, `${subject}-${killAfter}`);
  const cwd = join(base, "work");
  mkdirSync(cwd, { recursive: true });
  writeFiles(base, { "every-kind.yaml": EVERY_KIND, starts: "" });
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "home"), STARTS: join(base, "starts") };
  const file = subject === "feature" ? subject : join(base, "every-kind.yaml");
  const drive = (kill: number): Promise<{ stdout: string }> =>
    promisify(execFile)(process.execPath, [MAIN, file, AGENT, String(kill)], { cwd, env, timeout: 240_000 });
  const wasKilled = (error: unknown): boolean => {
    if ((error as { signal?: string }).signal !== "SIGKILL") throw error;
    return true;
  };
  if (killAfter > 0 && !(await drive(killAfter).then(() => false, wasKilled))) return undefined;
  const { events, view }: { events: number; view: RunView } = JSON.parse((await drive(0)).stdout);
  const nodes = Object.entries(view.nodes as Record<string, NodeView>).map(
    ([id, { status, output, changed, tries }]) => [id, { status, output, changed: changed?.toSorted(), tries }],
  );
  const files = readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "utf8")]);
  const result = { status: view.status, nodes: Object.fromEntries(nodes), files: Object.fromEntries(files) };
  const starts = readFileSync(env.STARTS, "utf8").split("\n").sort();
  if (killAfter === 0 && view.status !== "succeeded") throw new Error(`${subject} is ${view.status}: ${view.message}`);
  rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  return { events, result, starts };
}

/** Kills a runner after each of the events that `choose` picks from their number, resumes, and compares with a calm run. */
export async function runDagTrials(
  directory: string,
  subject: Subject,
  choose: (events: number) => number[],
): Promise<Tally[]> {
  const calm = await trial(directory, subject, 0);
  const endings: Ending[] = [];
  for (const event of choose(calm?.events ?? 0)) {
    const ending = await trial(directory, subject, event);
    if (!ending) continue;
    endings.push(ending);
    const facts = ({ result, starts }: Ending): unknown => ({ result, starts });
    if (calm && !isDeepStrictEqual(facts(ending), facts(calm)))
      console.error(`After event ${event}: ${JSON.stringify(ending)}`);
  }
  const tally = (fault: string, key: keyof Ending): Tally => ({
    fault,
    trial: `runs of the DAG ${subject}, each killed after one journal event`,
    trials: endings.length,
    violations: endings.filter((ending) => !isDeepStrictEqual(ending[key], calm?.[key])).length,
  });
  return [tally("other node results or files", "result"), tally("agents or commands started again", "starts")];
}
