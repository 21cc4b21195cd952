import { describe, expect, it } from "vitest";
import { namedScripts } from "../src/index.js";

describe("the scripts that a check names", () => {
  const scripts = { pretest: "node pre.js", test: "npm run unit", unit: "node a.js && npm test", other: "node b.js" };
  const files = new Map([
    ...["a.js", "b.js", "pre.js", "a.py", "a b.sh", "sub/a.js", "in.txt", "Makefile"].map((path) => [path, "text"]),
    ["a.sh", "#!/bin/sh\nnpm test"],
    ["program", "\0"],
    ["package.json", JSON.stringify({ scripts })],
  ]);
  const find = (check, directory = ".") => namedScripts([check], directory, "/root", (path) => files.get(path));

  it.for([
    ["./a.sh in.txt", ["a.sh"]],
    ["/root/a.sh", ["a.sh"]],
    ["bash -euo pipefail 'a b.sh' > in.txt", ["a b.sh"]],
    ["CI=1 timeout 5s node --no-warnings a.js in.txt 2>&1 | tee b.js", ["a.js"]],
    ["node a", ["a.js"]],
    ["node --import ./pre.js a.js", ["pre.js", "a.js"]],
    ["node --require=./pre.js --test a.js b.js", ["pre.js", "a.js", "b.js"]],
    ["cd sub && node a.js", ["sub/a.js"]],
    ["cd /root/sub; node ../b.js", ["b.js"]],
    ["(cd sub && true); node b.js", ["b.js"]],
    ["pushd sub; node a.js; popd; node b.js # ; node pre.js", ["sub/a.js", "b.js"]],
    ['test "$(node a.js)" = 42', []],
    ["bash -o pipefail -c 'node a.js || node b.js'", ["a.js", "b.js"]],
    ["uv run python -W ignore a.py", ["a.py"]],
    ["deno run -A a.js", ["a.js"]],
    ["pnpm exec tsx b.js", ["b.js"]],
    ["npm t", ["pre.js", "a.js"]],
    ["make test", ["Makefile"]],
    ["make -f in.txt", ["in.txt"]],
    ["grep -q x a.js && cat in.txt && diff a.js b.js", []],
    ["node --check a.js; sh -n a.sh; python -m py_compile a.py; node -e 1 a.js", []],
    ["node missing.js in.txt", []],
    ["./program; cd /elsewhere && node a.js; sh ../a.sh", []],
    ["echo 'node a.js'", []],
  ])("in %s", ([check, named]) => {
    expect(find(check).files).toEqual(named);
  });

  it("include the package's scripts only if a package manager runs", () => {
    const checks = ["npm test", "sh a.sh", "node --run test", "node a.js"];
    expect(checks.map((check) => find(check).packageScripts)).toEqual([true, true, true, false]);
  });

  it("can be shadowed by a nearer manifest or an earlier makefile", () => {
    expect(find("npm test", "sub")).toMatchObject({ shadows: ["sub/package.json"], files: ["pre.js", "a.js"] });
    expect(find("make").shadows).toEqual(["GNUmakefile", "makefile"]);
  });

  it("lead only if nothing can have generated them", () => {
    expect(find("cd sub; node a.js && node ../b.js").leading).toEqual(["sub/a.js"]);
  });
});
