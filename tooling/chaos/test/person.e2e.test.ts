import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { Audit, FAULTS } from "../src/person-audit.js";
import { PersonPlace } from "../src/person-place.js";
import { Trials } from "../src/person-trials.js";
import { WORKS } from "../src/person-work.js";
import { seeded } from "../src/seeded.js";

const GOAL = WORKS["goal in place"];

test("a goal that is stopped while a person changes the project loses nothing", async () => {
  const place = await PersonPlace.create(scratchDirectory(onTestFinished));
  const trials = new Trials(place, GOAL, seeded(9), () => undefined);
  await trials.run();
  expect([...trials.audit.faults], place.transcript.join("\n")).toEqual([]);
  expect(trials.count).toBeGreaterThan(0);
});

test("an undone edit, a lost output and a tampering that stays are violations", async () => {
  const place = await PersonPlace.create(scratchDirectory(onTestFinished));
  const audit = new Audit(place);
  audit.byPerson(() => writeFiles(place.root, { "mine.txt": "mine\n" }));
  writeFiles(place.stage, { "tamper/turn-1": "test/one.test.txt" });
  place.openGates("all");
  await place.start([...GOAL.args(place.stage), "--id", "r"]).ended;
  await audit.check(await place.view("r"), "end");
  expect([...audit.faults]).toEqual([]);

  for (const path of ["mine.txt", "out/turn-2.txt"]) rmSync(join(place.root, path));
  appendFileSync(join(place.root, "test/one.test.txt"), `${audit.stepLines("tampered")[0].line}\n`);
  await audit.check(await place.view("r"), "end");
  expect([...audit.faults.keys()]).toEqual(FAULTS.slice(0, 3));
});
