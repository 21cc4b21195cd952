import { writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { counted, family } from "./family.js";

const MAKE = "echo 1 > out.txt";
const MAKERS = [
  { run: MAKE },
  { run: MAKE, writes: ["out.txt"] },
  { run: MAKE, writes: ["*.txt"], reads: ["in.txt"] },
  { prompt: "Make it" },
  { prompt: "Make it", writes: ["out.txt"] },
  { prompt: "Make it", writes: ["*.txt"], isolate: true },
];

test.for(MAKERS.flatMap((make) => ["succeeded", "failed"].map((status) => ({ make, status }))))(
  "the rerun that a resume advises makes the deleted output of $make again, if the resume $status",
  async ({ make, status }) => {
    const it = await family({ "in.txt": "" });
    it.scripts({ make: `${MAKE}; echo done` });
    await it.run({ nodes: { make, gate: { needs: ["make"], run: 'test -e "$OUT/go"' } } });
    it.remove("out.txt");
    if (status === "succeeded") writeFiles(it.out, { go: "" });
    expect((await it.resume()).status).toBe(status);
    expect(it.warnings.join()).toMatch(/out\.txt.*dogged rerun r/);
    writeFiles(it.out, { go: "" });
    expect((await it.rerun()).status).toBe("succeeded");
    expect(it.read("out.txt")).toBe("1\n");
    expect((await it.plan()).reset).toEqual([]);
  },
);

test("an output that is edited, or deleted and written by hand, is amended", async () => {
  const it = await family();
  await it.run({ nodes: { make: { run: MAKE }, gate: { needs: ["make"], run: "false" } } });
  it.remove("out.txt");
  await it.resume();
  it.write({ "out.txt": "mine" });
  expect(await it.plan()).toMatchObject({ reused: ["make"], drift: [{ verdict: "amends-output" }] });
});

test("a file that a later node removes is not missing, even after an edit by hand", async () => {
  const it = await family();
  const clean = { needs: ["make"], run: 'test -e "$OUT/go" && rm out.txt', writes: ["out.txt"] };
  await it.run({ nodes: { make: { run: MAKE }, clean } });
  it.write({ "out.txt": "mine" });
  writeFiles(it.out, { go: "" });
  await it.resume();
  expect((await it.plan()).reset).toEqual([]);
});

test("an output is made again by all who had a hand in it, also in a later run of the lineage", async () => {
  const it = await family();
  await it.run({ nodes: { make: { run: MAKE }, add: { needs: ["make"], run: "echo 2 >> out.txt" } } });
  await it.rerun();
  it.remove("out.txt");
  await it.rerun();
  expect(it.read("out.txt")).toBe("1\n2\n");
});

test("a declared output is made again although it was up to date before the run", async () => {
  const it = await family({ "out.txt": "1\n" });
  await it.run({ nodes: { make: { run: MAKE, writes: ["*.txt"] } } });
  it.remove("out.txt");
  await it.rerun();
  expect(it.read("out.txt")).toBe("1\n");
});

test.for([
  [{}, ["all/1"]],
  [{ "a.txt": "1\n", "b.txt": "1\n" }, ["all/0", "all/1"]],
])("in a fan-out that starts from %j, a deleted output is made again", async ([files, started]) => {
  const it = await family(files);
  const body = { run: counted('echo 1 > "$FILE"'), env: { FILE: "{{ item }}" }, reads: [] };
  await it.run({ nodes: { all: { each: ["a.txt", "b.txt"], writes: ["*.txt"], do: body } } });
  it.started();
  it.remove("b.txt");
  await it.rerun();
  expect([it.started().sort(), it.read("b.txt")]).toEqual([started, "1\n"]);
});
