import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "@dogged/system";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";

/** Keeps its prompt and variables, and runs the next script of the stage, or else adds a line to `work.txt`. */
const AGENT = `echo "$DOGGED_STEP" >> "$STAGE/calls"; n=$(wc -l < "$STAGE/calls" | tr -d ' ')
cat > "$STAGE/prompt-$n"; env >> "$STAGE/env"
if [ -e "$STAGE/turn-$n" ]; then . "$STAGE/turn-$n"; else echo "turn $n" >> work.txt; echo "Did turn $n."; fi
echo "GOAL: complete"`;

export const GOAL = { id: "r", objective: "Do the work", checks: ["test -s work.txt"], agentCmd: AGENT, branch: "fix" };

/** A clone of `from`, with its own HOME and state. `$STAGE` is a folder outside it. */
export function cloneOf(onFinished: OnFinished, from: string, config: object, variables: Record<string, string>) {
  const home = scratchDirectory(onFinished);
  const [root, stage] = [join(home, "project"), join(home, "stage")];
  mkdirSync(stage);
  const env = {
    ...{ PATH: process.env.PATH, HOME: home, DOGGED_HOME: join(home, "state"), STAGE: stage, GIT_CONFIG_NOSYSTEM: "1" },
    ...variables,
  };
  writeFiles(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  execFileSync("git", ["clone", "-q", "--template=", from, root], { env });
  const configure = (settings: object) => writeFiles(root, { ".dogged/config.yaml": JSON.stringify(settings) });
  configure(config);
  const staged = (name: string) => (existsSync(join(stage, name)) ? readFileSync(join(stage, name), "utf8") : "");
  return {
    ...{ home, root, stage, env, staged, configure },
    git: (...args: string[]) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trim(),
    /** What the agent does in these calls, counted from 1. */
    script: (turns: Record<number, string>) =>
      writeFiles(stage, Object.fromEntries(Object.entries(turns).map(([call, text]) => [`turn-${call}`, text]))),
    calls: () => staged("calls").split("\n").length - 1,
    /** The files of the state and the stage that hold this text. */
    holding: (text: string) =>
      [env.DOGGED_HOME, stage]
        .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
        .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
        .filter((file) => ifPresent(() => readFileSync(file))?.includes(text)),
  };
}
