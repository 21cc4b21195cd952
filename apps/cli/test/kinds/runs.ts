import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type OnFinished, until } from "@dogged/testkit";
import { isAlive, type Project, project } from "../harness.js";

export interface Work {
  /** Shell. The work is done when it ends. */
  agent: string;
  id?: string;
  protect?: string[];
  allowEdit?: string[];
  readOnly?: boolean;
  worktree?: boolean;
  /** The goal's check. */
  check?: string;
}

export function staged(p: Project, name: string, text: string) {
  writeFileSync(join(p.stage, name), text);
  return join(p.stage, name);
}

const shared = ({ agent, id = "r", worktree }: Work) => [
  ...["--agent-cmd", `${agent}\necho $$ > "$DOGGED_ARTIFACTS/note"; echo "GOAL: complete"`, "--id", id],
  ...(worktree ? ["--worktree"] : []),
];

/** The same piece of work as each kind of run. `step` is what `diff` and `rewind` call it. */
export const KINDS = [
  {
    kind: "goal",
    step: "1",
    args: (_p: Project, work: Work) => [
      ...["goal", "work", ...shared(work)],
      ...(work.readOnly ? ["--read-only"] : ["--check", work.check ?? 'test -e "$DOGGED_ARTIFACTS/note"']),
      ...(work.protect ?? []).flatMap((pattern) => ["--protect", pattern]),
      ...(work.allowEdit ?? []).flatMap((pattern) => ["--allow-edit", pattern]),
    ],
  },
  {
    kind: "workflow",
    step: "work",
    args(p: Project, work: Work) {
      const { protect, allowEdit, readOnly, id = "r" } = work;
      const nodes = { work: { prompt: "work", role: readOnly ? "planner" : "implementer", protect, allowEdit } };
      return ["run", staged(p, `${id}.json`, JSON.stringify({ nodes })), ...shared(work)];
    },
  },
  {
    kind: "script",
    step: "agent-1",
    args(p: Project, work: Work) {
      const { protect, allowEdit, readOnly, id = "r" } = work;
      const options = JSON.stringify({ prompt: "work", role: readOnly ? "planner" : undefined, protect, allowEdit });
      const body = `const { error } = await ctx.agent(${options}); if (error) throw new Error(error);`;
      const file = staged(p, `${id}.mjs`, `export default async (ctx) => { ${body} };`);
      return ["run", file, ...shared(work), "--max-failures", "3"];
    },
  },
];

const FILES = { "code.txt": "old\n", "spec.md": "spec\n", "docs/guide.md": "guide\n" };

/** A project whose files are committed. */
export function committed(onFinished: OnFinished, files: Record<string, string | Uint8Array> = {}) {
  const p = project(onFinished, { ...FILES, ...files });
  p.write({ "../.gitconfig": "[user]\nname = test\nemail = test@example.com\n" });
  p.git("add", "--all");
  p.git("commit", "--quiet", "--message", "start");
  return p;
}

const parentOf = (pid: string) => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ")[1]);

/** Kills the runner while its agent holds. The agent then finishes under its keeper, or with `powerCut` both die too. */
export async function crash(p: Project, args: string[], { powerCut = false } = {}) {
  const runner = p.start(args);
  const agent = await p.reached("holding");
  const keeper = parentOf(agent);
  runner.child.kill("SIGSTOP");
  if (powerCut) for (const pid of [keeper, -Number(agent)]) process.kill(pid, "SIGKILL");
  runner.child.kill("SIGKILL");
  await runner.done;
  p.release();
  await until(() => !isAlive(keeper) && !isAlive(agent));
}
