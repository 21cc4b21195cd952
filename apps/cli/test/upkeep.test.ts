import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { crashMidTurn, FIX, goal } from "./goals.js";
import { BINARY, project } from "./harness.js";

describe.concurrent("keeping house", () => {
  test("doctor finds a dead runner and its orphan, and gc leaves that run alone", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await crashMidTurn(p);
    const { stdout } = await p.run(["doctor"]);
    expect(stdout).toMatch(/note +leases +The runner of g died.\n +fix: dogged resume g/);
    expect(stdout).toMatch(/note +processes +turn-1 of g still runs/);
    expect((await p.run(["gc", "--older-than", "1ms", "--unfinished"])).stdout).toBe("Kept g: it is interrupted\n");
  });

  test("bash completes commands, flags, their values and run ids", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    await p.run(goal(FIX, "--id", "fix-1"));
    writeFileSync(join(p.env.PATH, "dogged"), `#!/bin/sh\nexec node "${BINARY}" "$@"\n`, { mode: 0o755 });
    const script = `eval "$(dogged completions bash)"
      try() { COMP_WORDS=(dogged "$@"); COMP_CWORD=$#; _dogged; echo "\${COMPREPLY[*]}"; }
      try resu; try -C . goal --max-tu; try status f; try init --host co; try export -o f; try -C re`;
    const bash = execFileSync("sh", ["-c", "command -v bash"], { encoding: "utf8" }).trim();
    expect(execFileSync(bash, ["-c", script], { cwd: p.root, env: p.env, encoding: "utf8" })).toBe(
      "resume\n--max-turns\nfix-1\ncodex\n\n\n",
    );
  });
});
