import { describe, expect, it } from "vitest";
import { namedScripts } from "../src/index.js";

const find = (command, files = {}) =>
  namedScripts([command], ".", "/my root", (path) => new Map(Object.entries(files)).get(path), JSON.parse);
const reached = (command, files) => find(command, files).reached.sort();

it.for([
  ["./gen.sh a.txt && python3 -u tools/b.py c.txt", ["gen.sh", "tools/b.py"]],
  ['X=1 bash -e "my tools/a.sh"; . ./env.sh | node x.js', ["env.sh", "my tools/a.sh", "x.js"]],
  ["cat a/b.txt > c.txt; /bin/true; sh ../out.sh; node -e process.exit; sh $DIR/a.sh", []],
  ["(cd sub && ./a.sh); sh -c 'cd other; ./b.sh'; ./c.sh", ["c.sh", "other/b.sh", "sub/a.sh"]],
  ['echo "v$(./a.sh)" `./b.sh`; until ./c.sh; do :; done', ["a.sh", "b.sh", "c.sh"]],
  ["node .; bun run build; cd $DIR && ./a.sh", []],
])("`%s` reaches its programs even if they are missing", ([command, paths]) => {
  expect(reached(command)).toEqual(paths);
});

it("reaches a compiled program and a Python module", () => {
  const files = { "bin/tool": "\0 ./a.sh", "tools/gen.py": "" };
  expect(reached("bin/tool; python -m tools.gen; python -m pytest", files)).toEqual(["bin/tool", "tools/gen.py"]);
});

describe("a shell script", () => {
  it.for([
    "tools/b.sh",
    ". ./tools/b.sh",
    '"$(dirname "$0")/b.sh"',
    'cd "$(dirname "$0")" || exit\n./b.sh',
    "sh \u0024{0%/*}/b.sh",
    'HERE="$(cd -- "$(dirname -- "\u0024{BASH_SOURCE[0]}")" &>/dev/null && pwd)"\nsource "$HERE/b.sh"',
    'TOP=$(git rev-parse --show-toplevel); DIR=$TOP/tools; "\u0024{DIR}/b.sh"',
    "# don't run ./c.sh\ncat <<EOF\n./c.sh isn't run\nEOF\nbash \\\n  tools/b.sh # isn't it",
    "pushd sub; popd; if tools/b.sh; then tools/a.sh; fi",
  ])("reaches what it calls in: %s", (text) => {
    const files = { "tools/a.sh": `#!/bin/sh\n${text}\n`, "tools/b.sh": "node c.js" };
    const last = text.startsWith("cd") ? "tools/c.js" : "c.js";
    expect(reached("tools/a.sh", files)).toEqual([last, "tools/a.sh", "tools/b.sh"].sort());
  });

  it("is told from a program in another language", () => {
    expect(reached("./a; node b.js", { a: "#!/usr/bin/env node\nx/y", "b.js": "x/y" })).toEqual(["a", "b.js"]);
  });
});

describe("make", () => {
  const files = {
    Makefile: [
      "TOOLS := tools",
      "GEN ?= $(TOOLS)/gen.sh # the generator",
      "LOOP = $(LOOP) $(LOOP)",
      "include mk/rules.mk",
      ".PHONY: all gen",
      "all: gen",
      "gen: prepare",
      "\t@./$(GEN) \\",
      "\t  a/b.txt",
      "prepare: ; -cd sub && sh prepare.sh",
      "other:",
      "\tcd sub",
      "",
      "\td=tools; $$d/other.sh $(LOOP)",
      "%.out: tools/%.py",
      "\tpython3 $< > $@",
      "deep:",
      "\t$(MAKE) -C sub",
    ].join("\n"),
    "mk/rules.mk":
      "HERE := $(dir $(lastword $(MAKEFILE_LIST)))\ndefine RUN\n@node $(HERE)run.js\nendef\n.included:\n\t$(RUN)\n",
    "sub/Makefile": ".DEFAULT_GOAL := b\na:\n\t./a.sh\nb:\n\t$(CURDIR)/b.sh $(shell ./version.sh)\n",
  };

  it.for([
    ["make gen", ["sub/prepare.sh", "tools/gen.sh"]],
    ["make -j 4", ["sub/prepare.sh", "tools/gen.sh"]],
    ["make gen GEN=mine.sh", ["mine.sh", "sub/prepare.sh"]],
    ["make other", ["tools/other.sh"]],
    ["make a.out", ["tools/a.py"]],
    ["make .included", ["mk/run.js"]],
    ["make deep", ["sub/Makefile", "sub/b.sh", "sub/version.sh"]],
  ])("reaches the recipes of `%s` alone", ([command, paths]) => {
    expect(reached(command, files)).toEqual(["Makefile", "mk/rules.mk", ...paths].sort());
  });

  it("names only its file, as a recipe may run the program under test", () => {
    expect(find("make gen", files)).toMatchObject({ files: ["Makefile"], packageScripts: false });
  });
});

it.for([
  ["just", ["a.sh", "tools/b.sh"]],
  ["cd sub && just g", ["tools/b.sh"]],
  ["just dir=mine gen", ["mine/b.sh"]],
  ["just script", ["sub/c.sh"]],
])("`%s` reaches its recipes", ([command, paths]) => {
  const files = {
    justfile: `import 'more.just'\ndir := "tools"\nb := dir / "b.sh"\nalias g := gen\nall: (gen "x")\n  @./a.sh\n\n[private]\ngen mode="a:b":\n  {{ b }} {{mode}}\n`,
    "more.just": "script:\n  #!/bin/sh\n  cd sub\n  ./c.sh\n",
  };
  expect(reached(command, files)).toEqual(["justfile", "more.just", ...paths].sort());
});

it.for([
  ["task", ["a.sh", "docs/c.sh", "tools/b.sh"]],
  ["task gen DIR=mine", ["mine/b.sh"]],
  ["task docs:build", ["docs/c.sh"]],
])("`%s` reaches its recipes", ([command, paths]) => {
  const tasks = { default: { deps: ["gen"], cmds: [{ cmd: "./a.sh" }, { task: "docs:build" }] }, gen: "{{.DIR}}/b.sh" };
  const includes = { docs: { taskfile: "./docs", dir: "docs" } };
  const files = {
    "Taskfile.yml": JSON.stringify({ vars: { DIR: "tools" }, includes, tasks }),
    "docs/Taskfile.yml": JSON.stringify({ tasks: { build: [{ task: "own" }], own: ["./c.sh"] } }),
  };
  expect(reached(command, files)).toEqual(["Taskfile.yml", "docs/Taskfile.yml", ...paths].sort());
});

describe("a package script", () => {
  const scripts = { pregen: "node pre.js", gen: "run-s a", a: "sh a.sh", postgen: "make", other: "node other.js" };
  const files = {
    "package.json": JSON.stringify({ workspaces: ["packages/*"], scripts }),
    "packages/api/package.json": JSON.stringify({ name: "@my/api", scripts: { gen: "node gen.js" } }),
    "a.sh": "node b.js",
    Makefile: "all:\n\t./c.sh",
  };

  it.for(["npm run gen", "pnpm gen", "yarn gen", "bun run gen"])("is followed in `%s`", (command) => {
    expect(reached(command, files)).toEqual(["Makefile", "a.sh", "b.js", "c.sh", "package.json", "pre.js"]);
  });

  it.for([
    "npm run gen -w packages/api",
    "npm --prefix packages/api run gen",
    "pnpm --filter @my/api gen",
    "yarn workspace @my/api gen",
  ])("is that of the workspace in `%s`", (command) => {
    expect(reached(command, files)).toEqual(["packages/api/gen.js", "packages/api/package.json"]);
  });
});
