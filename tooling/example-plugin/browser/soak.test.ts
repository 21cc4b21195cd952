import { expect, onTestFinished, test } from "vitest";
import { openDashboard } from "../../../apps/cli/browser/dashboard.js";
import { soakProject } from "../test/soak-project.js";

test("the example's run is started, read and steered on the page", async () => {
  const it = soakProject(onTestFinished);
  const { page, link, press, becomes, region } = await openDashboard(it);
  const confirm = (name: string) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await press("Soak");
  await page.getByLabel("Rounds").fill("3");
  await confirm("Soak");
  await becomes("blocked");
  await page.getByText("Round 2 failed.").waitFor();
  await link("Timeline").click();
  await page.getByRole("img", { name: "failed" }).waitFor();

  await press("Excuse");
  await page.getByLabel("Reason").fill("a known flake");
  await confirm("Excuse");
  await becomes("succeeded");
  await link("Details").click();
  await page.getByText("round 2: a known flake").waitFor();
  await link("Review").click();
  await region("The change").getByText("round-3").first().waitFor();
  expect(it.lines("starts")).toEqual(["round-1", "round-2", "round-3"]);
});
