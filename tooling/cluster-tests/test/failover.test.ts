import { readdirSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { COUNT, cluster, isAlive, REMOTELY, workflow } from "./harness.js";

const NAMES = Array.from({ length: 60 }, (_, index) => `n${index}`);

// Applied twice, a node would leave two lines in its file. All of them also edit one shared file.
// One start takes each trap that is set for its machine, and waits in it. If it is `spoiled` there, it must never count.
const WORK = `${COUNT}
for trap in "$STAGE/trap-$MACHINE"-*; do
  name=\${trap##*/trap-}
  mv "$trap" "$STAGE/taken-$name" 2>/dev/null || continue
  echo "$DOGGED_STEP $$" > "$STAGE/in-$name"
  while [ -d "$STAGE" ] && [ ! -e "$STAGE/free-$name" ]; do sleep 0.05; done
  if [ -e "$STAGE/spoiled-$name" ]; then echo late >> "out/$DOGGED_STEP"; fi
  break
done
cat seed >> "out/$DOGGED_STEP"
sed "s/^$DOGGED_STEP todo/$DOGGED_STEP done/" list > list.new && mv list.new list
echo finished`;

const FILES = {
  "flow.json": workflow(
    Object.fromEntries(
      NAMES.map((name, index) => [
        name,
        {
          ...(index % 2 ? { prompt: "Do your part." } : { run: "sh work.sh" }),
          ...(index >= 30 && { needs: [`n${index - 30}`] }),
          ...{ isolate: true, writes: [`out/${name}`, "list"] },
        },
      ]),
    ),
  ),
  "work.sh": WORK,
  "out/.keep": "",
  seed: "committed\n",
  list: NAMES.map((name) => `${name} todo\n-\n-\n-\n`).join(""),
};
const RUN = ["run", "flow.json", "--id", "big", "--agent-cmd", "sh work.sh", "--json"];

function treeOf({ git }) {
  git("add", "--all", "--", ".", ":!.dogged");
  return git("ls-files", "--stage", "--", ".", ":!.dogged");
}

test("60 writing nodes outlast a killed worker, a paused one and a killed coordinator", {
  timeout: 600_000,
}, async (context) => {
  const fleet = cluster(context, FILES, { config: { temporal: { lostAfter: "6s" } } });
  const { touch, lines } = fleet;
  const trapped = async (name: string) => {
    const [step, pid] = (await fleet.reached(`in-${name}`)).split(" ");
    return { step, pid };
  };
  const machinesOf = ({ step }) =>
    lines("starts").flatMap((line) => (line.startsWith(`${step} `) ? line.split(" ")[1] : []));
  writeFiles(fleet.root, { seed: "not committed\n" });
  for (const name of ["a-1", "b-1", "b-2"]) touch(`trap-${name}`);
  const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => fleet.worker(name, ["--max-workers", "3"])));
  const first = fleet.dogged([...RUN, ...REMOTELY]);
  const [killed, late, stuck] = await Promise.all(["a-1", "b-1", "b-2"].map(trapped));

  a.signal("SIGKILL");
  b.signal("SIGSTOP");
  // Only this worker is left to take the three steps again, so both traps are sure to be taken.
  touch("trap-c-1");
  touch("trap-c-2");
  // This one ends while its worker is paused, so its result is late. The other is still at work when the worker wakes.
  touch("spoiled-b-1");
  touch("free-b-1");
  await until(() => !isAlive(killed.pid));
  await until(() => machinesOf(late).length > 1 && machinesOf(stuck).length > 1);
  expect(isAlive(stuck.pid)).toBe(true);
  b.signal("SIGCONT");
  await until(() => !isAlive(stuck.pid));

  const [finishedMeanwhile, inFlight] = await Promise.all(["c-1", "c-2"].map(trapped));
  first.signal("SIGKILL");
  await first.done;
  touch("free-c-1");
  await until(() => new RegExp(`finished \\S+/${finishedMeanwhile.step}/`).test(c.output.stdout));
  expect(await fleet.json("status", "big")).toMatchObject({ status: "interrupted" });
  const second = fleet.dogged(["resume", "big", "--json"]);
  await until(() => fleet.exists(`out/${finishedMeanwhile.step}`));
  touch("free-c-2");
  const { code, stdout, stderr } = await second.done;
  expect([code, JSON.parse(stdout).status], stderr).toEqual([0, "succeeded"]);

  expect(NAMES.map((name) => fleet.read(`out/${name}`))).toEqual(NAMES.map(() => "not committed\n"));
  expect([killed, late, stuck].map((each) => machinesOf(each)[0])).toEqual(["a", "b", "b"]);
  expect(machinesOf(killed).length).toBeGreaterThan(1);
  for (const adopted of [finishedMeanwhile, inFlight])
    expect(machinesOf(adopted).filter((name) => name === "c")).toEqual(["c"]);
  expect(b.output.stdout).toMatch(new RegExp(`dropped \\S+/${stuck.step}/`));
  // Temporal alone dealt with the lost workers: the run saw one attempt of each node, and one merge.
  const events = (await fleet.dogged(["events", "big"]).done).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const finished = events.filter(({ type }) => type === "step.finished").map(({ step }) => step);
  for (const suffix of ["", "~merge"]) {
    expect(NAMES.map((name) => finished.filter((step) => step === name + suffix).length)).toEqual(NAMES.map(() => 1));
  }
  expect(fleet.refs()).toEqual([]);
  expect(readdirSync(join(fleet.base, "a/state/workers"))).toEqual([]);

  const local = fleet.project("local", FILES);
  writeFiles(local.root, { seed: "not committed\n" });
  expect((await local.dogged(RUN).done).code).toBe(0);
  expect(treeOf(fleet)).toBe(treeOf(local));
  expect(fleet.read("list").match(/done/g)).toHaveLength(60);
});
