import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { hiddenFailures, strictCommand } from "../src/index.js";

const FOLDERS = (process.env.PATH ?? "").split(":");
const isInstalled = (name: string) => FOLDERS.some((folder) => existsSync(join(folder, name)));
const OTHERS = [["dash"], ["bash", "--posix"], ["busybox", "sh"]].filter(([name = ""]) => isInstalled(name));
const SHELLS = OTHERS.length > 0 ? OTHERS : [["sh"]];

const root = mkdtempSync(join(tmpdir(), "strict-"));
afterAll(() => rmSync(root, { recursive: true }));

function run([shell = "", ...args]: string[], command: string) {
  const options = { cwd: mkdtempSync(join(root, "case-")), encoding: "utf8", timeout: 120_000 } as const;
  const { status, stdout, stderr } = spawnSync(shell, [...args, "-c", command], options);
  return { status, stdout, stderr };
}

/** `BAD` prints to both streams and ends with 3; `OK` prints and passes. */
const spelt = (command: string) =>
  command
    .replaceAll("BAD", `awk "BEGIN { print 1; print 2 > \\"/dev/stderr\\"; exit 3 }"`)
    .replaceAll("OK", "expr 4 + 1");

const HIDING = [
  "BAD\nOK",
  "BAD; true",
  "OK; BAD; false; OK",
  "BAD # a comment; with 'a quote\n\n# another\nOK # the last\n",
  "cd . && BAD\necho done",
  "BAD && OK\necho done",
  "[ -d . ] && BAD\nOK",
  "BAD && [ -f x ] && OK; OK",
  "false || BAD; OK",
  'BAD; echo "status $?"',
  "BAD; exit 0",
  "BAD; OK; exit",
  'BAD; OK; code=$?; exit "$code"',
  "BAD; if true; then exit 0; fi; OK",
  "BAD; OK >/dev/null &",
  "BAD > log; cat log",
  "BAD > log; test -s log",
  'out=$(BAD); echo "$out"',
  "BAD | tail -5",
  "BAD 2>&1 | tee log",
  "BAD|cat|sort|sed s/1/x/",
  "BAD |\n  head -1",
  "BAD | grep -v nothing",
  "BAD | grep nothing | tail -1",
  "echo x | BAD | cat",
  'BAD | while read -r line; do echo "> $line"; done',
  "BAD | tail; OK",
  "( BAD; OK )",
  "(BAD); OK",
  "(exit 3); OK",
  "(set -e; BAD; OK); OK",
  "{ BAD; OK; } 2>&1 | tail",
  "{ OK; exit 3; } | cat",
  "( BAD | cat ) | ( cat )",
  "for n in 3 0; do (exit $n); done",
  'printf "3\\n0\\n" | while read -r n; do sh -c "exit $n"; done',
  "if true; then BAD; OK; else OK; fi",
  "case x in (y) OK;; x|z) BAD;; esac; OK",
  "sh -c 'BAD; OK'",
  "env A=1 sh -ec 'BAD | cat' name",
  "check() { BAD; }; check; OK",
  "trap 'echo bye' EXIT; BAD; OK",
  "sleep 0 & BAD; wait; OK",
  "BAD <<EOF | cat\nfalse; it's text | tail\nEOF\nOK",
  "cat <<-'A' <<B\n\tone\n\tA\n$(echo two)\nB\nBAD\nOK",
  "exec 9>log 8>&1; BAD | tee /dev/null; echo x >&9; cat log",
  "set -u; BAD; OK",
];

/** These stop sooner, as their own text asks once the failure shows. */
const HIDING_AND_STOPPING = [
  "set -e; BAD | tail; OK",
  "set -e\nBAD && OK\nOK",
  "BAD | tail && OK",
  "BAD | tail || exit $?",
  "BAD | tee log; code=$?; rm log; exit $code",
  "BAD; exec echo x",
];

const HANDLING = [
  "BAD || true; OK",
  "BAD | tail || echo fine",
  "{ BAD; OK; } || true",
  "if BAD; then echo yes; fi; OK",
  "if BAD | tail; then echo yes; fi",
  "! BAD; OK",
  "! BAD | grep nothing",
  "BAD; test $? = 3",
  "BAD; test $? = 3; OK",
  "BAD\nif [ $? -ne 3 ]; then exit 1; fi",
  "BAD; case $? in 3) OK;; *) false;; esac",
  "OK; code=$?; false; exit $code",
  "BAD; code=$?; false; exit $code",
  "expect() { [ $? = 3 ]; }; BAD; expect",
  "set +e; BAD; OK",
  "BAD | grep -q 1",
  "BAD | tee log | grep 1",
  "BAD | awk '{ exit $1 != 1 }'",
  "BAD > log; grep -q 1 log",
  'out=$(BAD); [ "$out" = 1 ]',
  'BAD > log; [ "$(cat log)" = 1 ]',
  "[ -f x ] && BAD\nOK",
  "cd . && [ -f x ] && BAD; OK",
  "command -v no-such-program && BAD; OK",
  "( OK; [ -f x ] && BAD ); OK",
  "for f in x y; do [ -f $f ] && echo $f; done | sort",
  "BAD && exit 1; OK",
  "for n in 3 0; do (exit $n) && break; done; OK",
  "sleep 5 & pid=$!; OK; kill $pid; wait $pid 2>/dev/null; OK",
  "BAD >/dev/null 2>&1 & OK",
  "rm x 2>/dev/null; OK",
  "trap 'exit 0' EXIT; BAD; OK",
  "yes | head -1",
  "cat /dev/zero | head -c 3 | wc -c",
  "yes | OK | cat",
  "echo a > f; grep -c x f | tail; grep x f | wc -l; grep -c x f; OK",
  "mkdir d\ncd d\nexport A=1\nB=2\nsh -c 'echo $A'; basename \"$PWD\"; echo $B",
  "OK\nno-such-program",
  `OK; echo 'BAD; x | tail' "$(echo ')'; false; echo "}")" \${A:-a;b} $((1 + (2 << 1))) a#b`,
];

describe.each(SHELLS.map((shell) => ({ shell, name: shell[0] })))("a strict command in $name", ({ shell }) => {
  it.each(HIDING)("ends with the hidden status, and prints the same: %j", (given) => {
    const command = spelt(given);
    const before = run(shell, command);
    expect(before.status).toBe(0);
    expect(run(shell, strictCommand(command))).toEqual({ ...before, status: 3 });
  });

  it.each(HIDING_AND_STOPPING)("ends with the hidden status: %j", (given) => {
    const command = spelt(given);
    expect([run(shell, command).status, run(shell, strictCommand(command)).status]).toEqual([0, 3]);
  });

  it.each(HANDLING)("keeps the meaning of %j", (given) => {
    const command = spelt(given);
    expect(run(shell, strictCommand(command))).toEqual(run(shell, command));
  });

  it("fails on an earlier assertion that does not hold", () => {
    for (const command of ["! true; echo x", "test -f x\necho x", "[ -f x ] && [ -d . ]; echo x"])
      expect(run(shell, strictCommand(command)).status).toBe(1);
  });

  it("lets a test finish whose output `head` cuts short", () => {
    const script = (status: number) => `echo 'seq 100000; seq 9 || exit 9; exit ${status}' > a.test.sh`;
    for (const status of [0, 3])
      expect(run(shell, strictCommand(`${script(status)}; sh a.test.sh | head -1`))).toMatchObject({
        status,
        stdout: "1\n",
      });
  });

  it("does not count the error of an endless writer whose pipe is closed", () => {
    const endless = `node -e 'for (;;) require("fs").writeSync(1, "y\\n")' 2>/dev/null | head -1`;
    expect(run(shell, strictCommand(endless))).toMatchObject({ status: 0, stdout: "y\n" });
    expect(run(shell, strictCommand(`node -e 'console.log("a\\nb"); process.exitCode = 3' | head -1`)).status).toBe(3);
  });

  it("behaves the same if nothing fails", () => {
    const simple = fc.constantFrom(
      ...[
        "expr 1 + 1",
        "echo \"a;b\" '|'",
        "A=$(expr 2 + 2)",
        `echo "\${A:-} $?"`,
        "ls -d .",
        "cd .",
        "set -e",
        "set -u",
      ],
      ...["{ ! false; }", "false || ls", "expr 1 + 2 2>&1", "cat /dev/null", "[ -d . ]"],
    );
    const { list } = fc.letrec<{ list: string; command: string }>((tie) => {
      const around = (before: string, after: string) => tie("list").map((inner) => `${before}${inner}${after}`);
      const joint = fc.constantFrom("; ", "\n", " && ", " || ", " # c\n", " | cat; ", " | sort | tail -9\n");
      return {
        command: fc.oneof(
          { maxDepth: 2, depthIdentifier: "shell" },
          simple,
          around("( ", " )"),
          around("{ ", "; } 2>&1"),
          around("for n in 1 2; do ", "\ndone"),
          around("if ls; then ", "; fi"),
          around("case a in a) ", ";; esac"),
          tie("list").map((inner) => `sh -c '${inner.replaceAll("'", "'\\''")}'`),
        ),
        list: fc
          .tuple(fc.array(fc.tuple(tie("command"), joint), { maxLength: 2 }), tie("command"))
          .map(([first, last]) => first.flat().join("") + last),
      };
    });
    const property = fc.property(list, (command) => {
      const before = run(shell, command);
      expect(before.status).toBe(0);
      expect(run(shell, strictCommand(command))).toEqual(before);
    });
    fc.assert(property, { seed: 18, numRuns: 25 });
  });
});

describe("strictCommand", () => {
  it.each([
    "npm test",
    "npm run build && npm test\n",
    "echo a; export B=1; npm test",
    "set -e\nnpm run lint\nnpm test",
    "set -euo pipefail; npm test | tail",
    "bash -o pipefail -c 'npm test | tail'",
    `npm test | tee log; exit "\${PIPESTATUS[0]}"`,
    "npm test | grep -q ok",
    "",
  ])("gives the same string for %j, which hides nothing", (command) => {
    expect([strictCommand(command), hiddenFailures(command)]).toEqual([command, []]);
  });

  it.each([
    "a; 'b",
    "a; b )",
    "a; cat <<EOF\nb",
    "a &> log; b",
    "a; ((n++)); b",
    "a; b=(1 2)",
    "a; if b",
    "( ".repeat(9000),
  ])("leaves unclear syntax as it is (%#)", (command) => expect(strictCommand(command)).toBe(command));

  it("changes nothing the second time", () => {
    for (const once of HIDING.map(spelt).map(strictCommand)) expect(strictCommand(once)).toBe(once);
  });
});

describe("hiddenFailures", () => {
  it.each<[string, string[]]>([
    ["npm run lint\nnpm test", ["later-command: npm run lint"]],
    ["cd app && npm test 2>&1 | tail -5; echo done", ["pipe: npm test 2>&1"]],
    ["sh -c 'pytest; echo done'", ["later-command: pytest"]],
    ["{ make a; make b; } | tee log", ["later-command: make a", "pipe: make b"]],
    ["for f in *.js; do node $f; done", ["later-command: node $f"]],
    [
      "git diff --exit-code; ! grep -r TODO .; ls",
      ["later-command: git diff --exit-code", "later-command: ! grep -r TODO ."],
    ],
    ["npm test > log; grep -E 'pass|fail' log", ["later-command: npm test > log"]],
    ["echo a; echo b", []],
    ["mkdir -p x\ncd x\nrm -f y\nV=$(cat v)\ngit diff | head\nls | sort\nnpm test", []],
  ])("names the verdicts that %j loses", (command, expected) => {
    expect(hiddenFailures(command).map(({ cause, command }) => `${cause}: ${command}`)).toEqual(expected);
  });
});
