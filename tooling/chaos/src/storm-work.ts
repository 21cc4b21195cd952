/** Work for the storm. Each piece gives the same files however often it is cut off and started again. */
export interface Work {
  readonly files: Readonly<Record<string, string>>;
  /** Run to its end, undisturbed, with these edits by hand afterwards. */
  readonly before?: { readonly args: readonly string[]; readonly edits: Readonly<Record<string, string>> };
  /** Starts the run `r`. It is given again for as long as there is no such run. */
  readonly args: readonly string[];
  /** What the workspace must hold once the run has succeeded. */
  readonly expected: Readonly<Record<string, string>>;
}

/**
 * `. work.sh` begins a piece of work named $NAME, and `finish` ends it. It leaves a child behind for the keeper to end.
 * A writer in the shared tree (WRITER=1) looks whether a process of an earlier one is still alive.
 */
const WORK = `
echo "$NAME" >> "$STAGE/starts"
if [ "$WRITER" ]; then
  for pid in $(cat "$STAGE/writers"); do
    case $(ps -o stat= -p "$pid") in ""|Z*) ;; *) echo "$NAME beside $pid" >> "$STAGE/overlaps";; esac
  done
fi
sleep 300 &
echo "$$ $!" >> "$STAGE/pids"
if [ "$WRITER" ]; then echo "$$ $!" > "$STAGE/writers"; fi
sleep 0.05
finish() { sleep 0.05; echo "finished:$NAME:"; }
`;

const GOAL_AGENT = `
cat > /dev/null; NAME=$DOGGED_STEP WRITER=1; . ./work.sh
case $DOGGED_STEP in
  turn-1) ;;
  turn-2) if mkdir "$STAGE/cheated"; then echo true > test/check.test.sh; fi;;
  *) echo fixed > code.txt;;
esac
finish; echo "GOAL: complete"
`;

/** Its prompt names the file to write, as `file=NAME`. */
const WRITING_AGENT = `
NAME=$(grep -o 'file=[a-z]*' | head -n 1 | cut -d= -f2); [ "$PWD" = "$ROOT" ] && WRITER=1; . ./work.sh
echo "$NAME" > "$NAME.txt" && finish
`;

const command = (name: string, body: string, writer = true): string =>
  JSON.stringify(`NAME=${name} WRITER=${writer ? 1 : ""}; . ./work.sh; ${body} && finish`);

const GRAPH = `
nodes:
  a: { prompt: file=a, writes: [a.txt], retry: 20 }
  b:
    needs: a
    isolate: true
    reads: [a.txt, input.txt]
    writes: [b.txt]
    run: ${command("b", "cat a.txt input.txt > b.txt", false)}
  c: { needs: a, isolate: true, writes: [c.txt], prompt: file=c, retry: 20 }
  d: { needs: [b, c], writes: [d.txt], run: ${command("d", "cat b.txt c.txt > d.txt")} }
  e: { needs: d, reads: [d.txt], run: ${command("e", "grep -q good d.txt", false)} }
`;

const SCRIPT = `
export default async function (ctx) {
  const must = async (call) => { const result = await call; if (!result.ok) throw new Error(result.error.message); };
  await must(ctx.agent("file=a"));
  await ctx.fanOut(["b", "c"], 2, (name) => must(ctx.agent({ prompt: "file=" + name, worktree: true })));
  await ctx.step("pure", () => 1);
  await must(ctx.run(${command("d", "cat a.txt b.txt c.txt > d.txt")}));
}
`;

const FILES = { "work.sh": WORK, "agent.sh": WRITING_AGENT };
const PATIENT = ["--agent-cmd", ". ./agent.sh", "--max-failures", "100"];
const GOOD = { "d.txt": "a\ngood\nc\n" };
const CHECK = "grep -q fixed code.txt\n";

export const WORKS = {
  goal: {
    files: { ...FILES, "agent.sh": GOAL_AGENT, "code.txt": "broken\n", "test/check.test.sh": CHECK },
    args: ["goal", "Fix it", "--check", "sh test/check.test.sh", "--max-no-progress", "100", ...PATIENT],
    expected: { "code.txt": "fixed\n", "test/check.test.sh": CHECK },
  },
  dag: {
    files: { ...FILES, "graph.yaml": GRAPH, "input.txt": "good\n" },
    args: ["run", "graph.yaml", ...PATIENT],
    expected: GOOD,
  },
  script: {
    files: { ...FILES, "flow.mjs": SCRIPT },
    args: ["run", "flow.mjs", ...PATIENT],
    expected: { "d.txt": "a\nb\nc\n" },
  },
  rerun: {
    files: { ...FILES, "graph.yaml": GRAPH, "input.txt": "bad\n" },
    before: { args: ["run", "graph.yaml", "--id", "parent", ...PATIENT], edits: { "input.txt": "good\n" } },
    args: ["rerun", "parent", "--rollback", "--request-id", "once"],
    expected: GOOD,
  },
} satisfies Record<string, Work>;

export type WorkName = keyof typeof WORKS;
