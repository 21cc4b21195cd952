import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../test/harness.js";
import { openDashboard } from "./dashboard.js";

const flow = (nodes: object, more = {}) => JSON.stringify({ name: "fix", ...more, nodes });

test("with --all, a run of another project is found and steered, and going back keeps the filter", async () => {
  const it = project(onTestFinished, { "flow.json": flow({ a: { approval: "Go here?" } }) });
  const cwd = join(it.base, "shop");
  writeFiles(cwd, { "flow.json": flow({ a: { approval: "Go there?" } }) });
  await Promise.all([it.root, cwd].map((cwd) => it.run(["run", "flow.json", "--id", "r"], { cwd })));
  const { page, link, press, region, becomes } = await openDashboard(it, "", {}, ["--all"]);
  const rows = page.locator(".run-row");
  await expect.poll(() => region("Needs you").getByRole("link").count()).toBe(2);
  await page.getByLabel("Filter runs").pressSequentially("Shop r");
  await expect.poll(() => rows.count()).toBe(1);
  await rows.click();
  await link("Details").click();
  await page.getByText(cwd, { exact: true }).waitFor();
  await press("Cancel");
  await press("Cancel the run");
  await becomes("cancelled");
  expect((await it.json("status", "r")).status).toBe("awaiting-approval");

  await link("All runs").click();
  await region("Ended").waitFor();
  expect([await page.getByLabel("Filter runs").inputValue(), await rows.count()]).toEqual(["Shop r", 1]);
  await page.reload();
  await page.getByLabel("Filter runs").clear();
  await expect.poll(() => rows.count()).toBe(2);
  await page.getByLabel("Project").selectOption({ label: "repo" });
  await expect.poll(() => rows.allInnerTexts()).toEqual([expect.stringContaining("Go here?")]);
});
