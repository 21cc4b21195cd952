import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { FIX, goal } from "../test/goals.js";
import { project } from "../test/harness.js";
import { openDashboard } from "./dashboard.js";

const flow = (nodes: object, more = {}) => JSON.stringify({ name: "fix", ...more, nodes });

test("with --all, a run of another project is found and steered, and going back keeps the filter and the place", async () => {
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
  await page.setViewportSize({ width: 900, height: 150 });
  await rows.last().scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  await rows.last().dispatchEvent("click");
  await link("All runs").click();
  await rows.last().waitFor();
  expect([place > 0, await page.evaluate(() => scrollY)]).toEqual([true, place]);
  await page.getByLabel("Project").selectOption({ label: "repo" });
  await expect.poll(() => rows.allInnerTexts()).toEqual([expect.stringContaining("Go here?")]);
});

test("a goal's question is answered, its limit raised, and a draft outlives Escape", async () => {
  const it = project(onTestFinished);
  const turns = `turn-1) echo "GOAL: blocked Which port?";; turn-2) grep -q 8080 && touch told; echo Working;; *) ${FIX};;`;
  await it.run(goal(`case $DOGGED_STEP in ${turns} esac`, "--max-turns", "2"));
  const { page, press, becomes } = await openDashboard(it, "run=g");
  await page.getByRole("form", { name: "Question" }).getByText("Which port?").waitFor();
  expect(await page.getByRole("button", { name: "Resume" }).count()).toBe(0);
  await page.getByRole("textbox", { name: "Answer" }).fill("8080");
  await press("Answer");
  await page.getByText("The limit of 2 turns is used up").first().waitFor();
  expect(it.exists("told")).toBe(true);

  const [dialog, draft] = [page.getByRole("dialog"), page.getByRole("textbox", { name: "Message" })];
  await press("Message");
  await draft.fill("Half a thought");
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  await press("Message");
  expect(await draft.inputValue()).toBe("Half a thought");
  await press("Close");

  await press("Resume");
  const limit = page.getByLabel("Turns reached");
  expect(await limit.inputValue()).toBe("4");
  await limit.fill("2");
  await limit.press("Enter");
  await dialog.getByRole("alert").getByText("Give more than 2").waitFor();
  await limit.fill("3");
  await limit.press("Enter");
  await becomes("succeeded");
});

test("failed items come first and are found by name, and a rerun that cannot start says why", async () => {
  const each = Array.from({ length: 24 }, (_, index) => `file-${index}.js`);
  const lint = { each, do: { run: "case $AT in 3|22|23) test -e fixed;; esac", env: { AT: "{{ index }}" } } };
  const it = project(onTestFinished, { "flow.json": flow({ lint }), ".gitignore": "fixed" });
  await it.run(["run", "flow.json", "--id", "r"]);
  const { page, link, press, region, becomes } = await openDashboard(it, "run=r&tab=graph");
  expect(await region("Alerts").innerText()).toMatch(/file-3\.js.*file-22\.js.*file-23\.js/s);
  await link("lint: failed").getByText("3 of 24 failed").click();
  const inside = (await region("Inside").innerText()).match(/file-\d+/g);
  expect(inside.slice(0, 4)).toEqual(["file-3", "file-22", "file-23", "file-0"]);
  await page.getByLabel("Find a node").fill("file-21");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "file-21.js (lint/21)" }).waitFor();

  it.write({ fixed: "" });
  await press("Resume");
  await becomes("succeeded");
  await press("Rerun");
  await page.getByRole("dialog").getByText("No node has failed or is stale").waitFor();
  expect(await page.getByRole("button", { name: "Start rerun" }).isDisabled()).toBe(true);
});

test("a success that was forced, lost a message or is not applied says so, for as long as that is true", async () => {
  const it = project(onTestFinished, { "a.txt": "" });
  it.git("add", ".");
  it.git("commit", "-m", "Start");
  await it.run(goal("touch half; echo Working", "--worktree", "--max-turns", "1"));
  await it.run(["send", "g", "Mind the cache"]);
  await it.run(["wait", "g"]);
  await it.run(["force", "g", "complete", "--reason", "Good enough"]);
  const { page, region } = await openDashboard(it);
  await page.getByText("forced · not applied · 1 message not delivered").click();
  await region("Alerts").getByText("dogged apply g").waitFor();
  expect(await page.getByRole("status", { name: "Status" }).locator(".warn").innerText()).toBe("succeeded");
  await it.run(["apply", "g"]);
  await region("Alerts").getByText("Not applied").waitFor({ state: "detached" });
  expect(await region("Alerts").innerText()).toMatch(/^Forced .*1 message not delivered/s);
});
