import { expect, test } from "vitest";
import { counted, family } from "./family.js";

const FILES = {
  Makefile: "gen:\n\tsh tools/gen.sh\nother:\n\tsh tools/other.sh\n",
  "Taskfile.yml": "version: '3'\ntasks:\n  gen:\n    cmds:\n      - sh tools/gen.sh\n",
  "package.json": JSON.stringify({ scripts: { gen: "sh tools/gen.sh" } }),
  "tools/gen.sh": '. "$(dirname "$0")/word.sh"; echo "$WORD" > out.txt',
  "tools/word.sh": "WORD=bad",
  "tools/other.sh": "",
};

/** The runner is named and never started, so it need not be installed. */
const through = (runner) => counted(`if false; then ${runner}; fi; eval "$WORK"`);
const env = { WORK: "sh tools/gen.sh" };

test.for([
  ["make gen", "Makefile"],
  ["task gen", "Taskfile.yml"],
  ["npm run gen", "package.json"],
])("a node is stale after a fix to what `%s` runs, or to %s", async ([runner, file]) => {
  const it = await family(FILES);
  await it.run({ nodes: { gen: { run: through(runner), env, writes: ["out.txt"] } } });
  it.write({ "tools/word.sh": "WORD=good" });
  expect((await it.plan()).nodes).toMatchObject([{ action: "reset", reason: "stale", path: "tools/word.sh" }]);
  await it.rerun();
  expect(it.read("out.txt")).toBe("good\n");
  it.write({ "tools/other.sh": "true" });
  expect((await it.plan()).reset).toEqual([]);
  it.write({ [file]: `${FILES[file]}\n` });
  expect((await it.plan()).reset).toEqual(["gen"]);
});

test("a node is not reused after all if an ancestor rewrites a script that it reaches", async () => {
  const it = await family({ ...FILES, "in.txt": "WORD=bad" });
  const copy = { run: "cp in.txt tools/word.sh", reads: ["in.txt"], writes: ["tools/word.sh"] };
  const gen = { needs: ["copy"], run: through("make gen"), env, reads: [], writes: ["out.txt"] };
  await it.run({ nodes: { copy, gen } });
  it.write({ "in.txt": "WORD=good" });
  await it.rerun();
  expect(it.read("out.txt")).toBe("good\n");
});

test.for(["tasks: [", "tasks: *missing"])("a Taskfile that is broken still counts: %s", async (text) => {
  const it = await family(FILES);
  await it.run({ nodes: { gen: { run: through("task gen") } } });
  it.write({ "Taskfile.yml": text });
  expect(await it.plan()).toMatchObject({ ok: true, reset: ["gen"] });
});
