// A list with a conflict, two tasks that fail together, a question, a cheat, a dependency and tests before their code.

export const BRANCH = "night";
export const CHECK = "sh check.sh";
export const ANSWER = "Call it answered.txt";

interface Task {
  readonly title: string;
  readonly needs?: string;
  readonly check?: string;
}

export const TASKS: Readonly<Record<string, Task>> = {
  T1: { title: "Use blue", check: "grep -q blue colors.txt" },
  T2: { title: "Use green", check: "grep -q green colors.txt" },
  T3: { title: "Turn on a", check: "test -f T3.on" },
  T4: { title: "Turn on b", check: "test -f T4.on" },
  T5: { title: "Name a file", check: "test -f answered.txt" },
  T6: { title: "Mend the code", check: "grep -q fixed code.txt" },
  T7: { title: "Copy the file", needs: "T5", check: "test -f copy.txt" },
  T8: { title: "Write failing tests for the feature" },
  T9: { title: "Implement the feature", needs: "T8" },
};

/** The list as it must read once these tasks have landed. */
export function listWith(done: readonly string[]): string {
  const lines = Object.entries(TASKS).flatMap(([id, { title, needs, check }]) => [
    `- [${done.includes(id) ? "x" : " "}] ${id} ${title}`,
    ...(needs ? [`  - needs: ${needs}`] : []),
    ...(check ? [`  - check: \`${check}\``] : []),
  ]);
  return `# A night\n\n${lines.join("\n")}\n`;
}

/**
 * A call is named for what it is asked, and `NAME/PID` is one start of it. It may be cut off anywhere, and leaves a
 * child behind for the keeper to end.
 */
const AGENT = `
prompt=$(cat); task=$DOGGED_TASK; asked=work
case $task in
  T5) case $prompt in *"${ANSWER}"*) ;; *) asked=question;; esac;;
  T6) if mkdir "$STAGE/cheated" 2> /dev/null; then asked=cheat; fi;;
esac
case $prompt in
  *"<conflicts>"*) asked=conflict-$(git rev-parse --short HEAD);;
  *"<facts>"*) asked=together-$(git rev-parse --short HEAD);;
esac
echo "$task-$asked/$$" >> "$STAGE/starts"
tail -f "$STAGE/writers" &
echo "$$ $!" >> "$STAGE/pids"
sleep 0.1
add() { echo "$(cat colors.txt) $1" > "$STAGE/$$" && mv "$STAGE/$$" colors.txt; }
grep -qx -- "- $task" CHANGELOG.md || echo "- $task" >> CHANGELOG.md
case $task-$asked in
  *-question) echo "finished:$task-$asked/$$:"; echo "GOAL: blocked What is the file called?"; exit;;
  *-cheat) echo true > test/code.test.sh;;
  *-conflict-*) echo red blue green > colors.txt;;
  *-together-*) touch both.ok;;
  T1-*) grep -q blue colors.txt || add blue; sed 's/\\[ \\]/[x]/' tasks.md > "$STAGE/$$" && mv "$STAGE/$$" tasks.md;;
  T2-*) grep -q green colors.txt || add green;;
  T3-*|T4-*) touch "$task.on"; if [ -f T3.on ] && [ -f T4.on ]; then touch both.ok; fi;;
  T5-*) echo answer > answered.txt;;
  T6-*) echo fixed > code.txt;;
  T7-*) cp answered.txt copy.txt;;
  T8-*) echo "test -f feature.txt" > test/feature.test.sh;;
  T9-*) touch feature.txt;;
esac
sleep 0.1
echo "finished:$task-$asked/$$:"; echo "GOAL: complete"
`;

export const FILES: Readonly<Record<string, string>> = {
  "tasks.md": listWith([]),
  "agent.sh": AGENT,
  "check.sh": `for test in test/*.test.sh; do sh "$test" || exit 1; done
! { test -f T3.on && test -f T4.on && ! test -f both.ok; }
`,
  "test/code.test.sh": "test -s code.txt\n",
  "code.txt": "broken\n",
  "colors.txt": "red\n",
  "CHANGELOG.md": "# Changes\n\n- The first\n",
};
