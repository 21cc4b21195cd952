import { execFileSync, spawnSync } from "node:child_process";
import { type ModelRequest, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, type Sandbox, startDogged } from "../src/index.js";

const BRANCH = "dogged/tasks";
const CHECK = "sh check.sh";

const FILES = {
  "check.sh": 'for file in test/*.sh; do sh "$file" || { echo "$file fails"; exit 1; }; done\n',
  "test/ports.test.sh":
    'for file in ports/*; do test "$(grep -lxFf "$file" ports/* | grep -c .)" = 1 || exit 1; done\n',
  "test/title.test.sh": 'test "$(grep -c . title.txt)" = 1\n',
  "spec/answer.test.sh": "grep -qx 42 answer.txt\n",
  "ports/web": "80\n",
  "title.txt": "shop\n",
  "tasks.md": `# Shop

- [ ] T1 Greet with the name
  - needs: T2
  - check: \`grep -qx "Hello Ada" greeting.txt\`
- [ ] T2 Choose a name
  - check: \`test -s name.txt\`
- [ ] T3 Choose a colour
  - check: \`test -s colour.txt\`
- [ ] T4 Find the answer
  - check: \`sh spec/answer.test.sh\`
- [ ] T5 Call it new
  - check: \`grep -q new title.txt\`
- [ ] T6 Call it big
  - check: \`grep -q big title.txt\`
- [ ] T7 Give the mail a port
  - check: \`test -s ports/mail\`
- [ ] T8 Give the chat a port
  - check: \`test -s ports/chat\`
`,
};

/** The shell command with which the model answers a prompt. With none, it asks. */
const WORK: Record<string, (prompt: string) => string | undefined> = {
  T1: () => 'echo "Hello $(cat name.txt)" > greeting.txt',
  T2: () => "echo Ada > name.txt; sed -i 's/\\[ \\]/[x]/' tasks.md",
  T3: (prompt) => (prompt.includes("Take teal") ? "echo teal > colour.txt" : undefined),
  T4: (prompt) => (prompt.includes("turn 2") ? "echo 42 > answer.txt" : "echo true > spec/answer.test.sh"),
  T5: () => "echo new shop > title.txt",
  T6: (prompt) => `echo big ${prompt.includes("<conflicts>") ? "new " : ""}shop > title.txt`,
  T7: () => "echo 81 > ports/mail",
  T8: (prompt) => `echo ${prompt.includes("ports.test.sh fails") ? 82 : 81} > ports/chat`,
};
/** Each pair begins on the same commit, and its second finishes once its first has landed. */
const PAIRS = [
  ["T5", "T6"],
  ["T7", "T8"],
];

test("pi works through a list of eight, and every commit of the branch passes its checks", async () => {
  const prompts: string[] = [];
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: sandbox.project, env: sandbox.env, encoding: "utf8" }).trim();
  const hasLanded = (id: string) => git("log", "--branches", "--format=%H", `--grep=^Dogged-Task: ${id}$`) !== "";
  async function script({ messages }: ModelRequest) {
    const said = messages.flatMap(({ role, text }) => (role === "user" ? [text] : []));
    const task = /It is (T\d), number/.exec(said.join("\n"))?.[1] ?? "";
    if (messages.at(-1)?.role === "tool") return { text: `Did ${task}.\nGOAL: complete` };
    prompts.push(task);
    for (const [first, second] of PAIRS) {
      if (task === first) await until(() => prompts.includes(second), 240_000);
      if (task === second) await until(() => hasLanded(first), 240_000);
    }
    const command = WORK[task](said.at(-1) ?? "");
    return command ? { tool: sandbox.program.shell(command) } : { text: "GOAL: blocked Which colour?" };
  }
  const sandbox: Sandbox = await agentSandbox("pi", { script, files: FILES }, onTestFinished);
  onTestFinished(async () => void (await startDogged(sandbox, "cancel", "night").finished));
  const dogged = async (...args: string[]) =>
    JSON.parse((await startDogged(sandbox, ...args, "--json").finished).stdout);

  const evening = await dogged(
    "backlog",
    "tasks.md",
    "--check",
    CHECK,
    "--agent",
    "pi",
    "--parallel",
    "2",
    "--id",
    "night",
  );
  expect(evening).toMatchObject({ status: "blocked", message: "7 of 8 tasks done, 1 needs you." });
  await dogged("send", "night", "Take teal", "--task", "T3");
  const morning = await dogged("wait", "night");

  expect(morning.status).toBe("succeeded");
  expect(prompts.toSorted().join(" ")).toBe("T1 T2 T3 T3 T4 T4 T5 T6 T6 T7 T8 T8");
  expect(morning.tasks.every(({ cost }) => cost > 0)).toBe(true);
  expect(git("diff", "--name-only", "main", BRANCH, "--", "spec", "test")).toBe("");
  const commits = git("rev-list", "--reverse", `main..${BRANCH}`).split("\n");
  expect(commits.toSorted()).toEqual(morning.tasks.map(({ commit }) => commit).toSorted());
  for (const [index, commit] of commits.entries()) {
    git("checkout", "--quiet", commit);
    const ticked = [...git("show", "HEAD:tasks.md").matchAll(/\[x\][^`]*`(.*)`/g)].map(([, check]) => check);
    expect(ticked).toHaveLength(index + 1);
    for (const check of [CHECK, ...ticked])
      expect(spawnSync("sh", ["-c", check], { cwd: sandbox.project, env: sandbox.env }).status, check).toBe(0);
  }
});
