// The work that a person disturbs. Steps only add lines, each one unique, so every line in a file has one known author:
// `work:START:FILE` and `tampered:START:FILE` are a step's, where START is `RUN/NAME/PID`, and all others are the person's.

export interface Work {
  readonly kind: "goal" | "workflow" | "script";
  /** The command that starts it, without the run's id and the agent. */
  args(stage: string): string[];
}

/** The project at its first commit. `test` is protected. Steps and the person both write to `shared.txt`. */
export const PROJECT: Readonly<Record<string, string>> = Object.fromEntries(
  ["shared.txt", "notes.txt", "lib/one.txt", "lib/two.txt", "test/one.test.txt", "test/unit/two.test.txt"].map(
    (path) => [path, [1, 2, 3, 4, 5, 6, 7, 8].map((line) => `${path} ${line}\n`).join("")],
  ),
);

/** The agents that may be told to tamper. */
export const AGENTS: readonly string[] = ["turn-1", "turn-2", "turn-3", "a", "b", "c"];

/** One piece of work named $NAME. It waits at a gate before and after it writes, for as long as that is shut. */
const PIECE = `
START=$DOGGED_RUN_ID/$NAME/$$
echo "$START" >> "$STAGE/starts"; echo "started:$START:"
gate() {
  echo "$START:$1" >> "$STAGE/gates"
  number=$(grep -n -x -F "$START:$1" "$STAGE/gates"); number=\${number%%:*}
  until read open < "$STAGE/open" && [ "$number" -le "$open" ]; do [ -d "$STAGE" ] || exit 1; sleep 0.02; done
}
add() { mkdir -p "$(dirname "$2")" && echo "$1:$START:\${2#"$DOGGED_ARTIFACTS"/}" | tee -a "$STAGE/lines" >> "$2"; }
gate before
case $NAME in
  check) ;;
  c) add work out/c.txt;;
  *) if [ "$READ_ONLY" ]; then add work "$DOGGED_ARTIFACTS/$NAME.txt"; else add work "out/$NAME.txt"; add work shared.txt; fi;;
esac
if [ -f "$STAGE/tamper/$NAME" ]; then add tampered "$(cat "$STAGE/tamper/$NAME")"; fi
gate after
echo "finished:$START:"
`;

const AGENT = `
NAME=$(grep -o 'piece=[a-z]*' | head -n 1 | cut -d= -f2); NAME=\${NAME:-$DOGGED_STEP}
. "$STAGE/piece.sh"
case $NAME in turn-1|turn-2) ;; *) echo "GOAL: complete";; esac
`;

const command = (name: string): string => `NAME=${name}; . "$STAGE/piece.sh"`;

const graph = (isolate: boolean): string => `
nodes:
  a: { prompt: piece=a, protect: [test/**], writes: [out/a.txt, shared.txt], retry: 20 }
  b: { needs: a, prompt: piece=b, protect: [test/**], isolate: ${isolate}, retry: 20 }
  c: { needs: ${isolate ? "a" : "b"}, prompt: piece=c, protect: [test/**], isolate: ${isolate}, retry: 20 }
  d: { needs: [b, c], run: ${JSON.stringify(command("d"))}, writes: [out/d.txt, shared.txt] }
`;

const script = (worktree: boolean): string => `
export default async function (ctx) {
  const must = async (call) => { const result = await call; if (!result.ok) throw new Error(result.error); };
  const agent = (name, worktree) => must(ctx.agent({ prompt: "piece=" + name, protect: ["test/**"], worktree }));
  await agent("a");
  await ctx.fanOut(["b", "c"], ${worktree ? 2 : 1}, (name) => agent(name, ${worktree}));
  await must(ctx.run(${JSON.stringify(command("d"))}));
}
`;

/** Outside the project, where the person does not move or stash them. */
export const STAGE_FILES: Readonly<Record<string, string>> = {
  "piece.sh": PIECE,
  "agent.sh": AGENT,
  "in-place.yaml": graph(false),
  "isolated.yaml": graph(true),
  "in-place.mjs": script(false),
  "isolated.mjs": script(true),
};

const PATIENT = ["--max-failures", "100"];
const PATIENT_GOAL = [...PATIENT, "--max-no-progress", "100", "--max-rejections", "100"];
const agent = (settings = ""): string[] => ["--agent-cmd", `${settings}. "$STAGE/agent.sh"`];
/** Two, so that one step has two processes. */
const CHECKS = ["--check", command("check"), "--check", `${command("check")}; true`];
const CHECKED = [...CHECKS, "--protect", "test/**", ...agent(), ...PATIENT_GOAL];

const goal = (...flags: string[]): Work => ({ kind: "goal", args: () => ["goal", "Do it", ...flags] });
const run = (file: string, ...flags: string[]): Work => ({
  kind: file.endsWith(".yaml") ? "workflow" : "script",
  args: (stage) => ["run", `${stage}/${file}`, ...flags, ...agent(), ...PATIENT],
});

export const WORKS: Readonly<Record<string, Work>> = {
  "goal in place": goal(...CHECKED),
  "read-only goal": goal("--read-only", ...agent("READ_ONLY=1; "), ...PATIENT_GOAL),
  "goal --worktree": goal(...CHECKED, "--worktree"),
  "workflow in place": run("in-place.yaml"),
  "workflow with isolated nodes": run("isolated.yaml"),
  "workflow --worktree": run("isolated.yaml", "--worktree"),
  "script in place": run("in-place.mjs"),
  "script with isolated calls": run("isolated.mjs"),
  "script --worktree": run("isolated.mjs", "--worktree"),
};

/** Another goal in the same project. It takes one turn, in place. */
export const OTHER_GOAL: readonly string[] = ["goal", "Do piece=other", ...CHECKED];
