import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { served } from "./served.js";

const FLOW = { a: { run: "true" }, b: { needs: "a", run: "false" } };

test("what a resume warns of reaches the page, from before and after its runner took over", async () => {
  const it = await served(onTestFinished, FLOW);
  await it.dogged.run({ file: "flow.json", id: "r" });
  appendFileSync(join(it.cwd, "flow.json"), "\n");
  expect((await it.call("resume", { id: "r" })).warnings).toEqual([expect.stringContaining("flow.json has changed")]);
  for await (const { data } of it.stream("run?id=r")) {
    if (!data.warnings) continue;
    expect(data.warnings).toMatchObject([{ text: expect.stringMatching(/^Changed since .*: flow\.json/) }]);
    break;
  }
  await it.dogged.wait({ id: "r" });
});

test("an action reads the config as it is now, as the runner that it starts will", async () => {
  const it = await served(onTestFinished, FLOW);
  await it.dogged.run({ file: "flow.json", id: "r" });
  writeFiles(it.cwd, { ".dogged/config.yaml": "agnet: pi" });
  expect((await it.call("planRerun", { parent: "r" })).error.message).toContain("agnet");
  writeFiles(it.cwd, { ".dogged/config.yaml": "maxWorkers: 1" });
  expect((await it.call("planRerun", { parent: "r" })).value.reset).toContain("b");
});
