import { expect, onTestFinished, test } from "vitest";
import { goal } from "../test/goals.js";
import { COUNT, hold, project } from "../test/harness.js";
import { openDashboard } from "./dashboard.js";

/** Turn 1 edits a test, the judge rejects turn 2, and turn 3 fails. */
const AGENT = `if grep -q "Second opinion"; then printf 'The cache is never cleared.\\nVERDICT: request-changes'; exit; fi
${COUNT}; case $(grep -c . "$STAGE/starts") in
  1) echo "expect nothing" > test/a.test.js;;
  2) touch fixed;;
  *) echo "The disk is on fire" >&2; exit 3;;
esac; echo "GOAL: complete"`;

test("a turn says why it failed and what was undone, and loads again after a lost connection", async () => {
  const it = project(onTestFinished, { "test/a.test.js": "expect much\n" });
  await it.run(goal(AGENT, "--judge", "--max-failures", "1"));
  const { page, link, region, cut } = await openDashboard(it, "run=g&tab=turns");
  await region("The agent failed").getByText("The disk is on fire").waitFor();
  await link(/Turn 2/).click();
  await region("The judge rejected the claim").getByText("The cache is never cleared.").waitFor();

  cut();
  await page.getByText("Reconnecting").waitFor();
  await link(/Turn 1/).click();
  await page.getByRole("alert").getByText("does not answer").first().waitFor();
  cut(false);
  await region("Undone").getByText("expect nothing").waitFor();
  await region("A check failed").getByText("test -e fixed").waitFor();
  expect(await region("Changes").innerText()).not.toContain("No file changed");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);

  // A request that the broken connection never answers.
  await page.route("**/call/turns", () => undefined, { times: 1 });
  const asked = page.waitForRequest("**/call/turns");
  await link(/Turn 2/).click();
  await asked;
  cut();
  await page.getByText("Reconnecting").waitFor();
  cut(false);
  await region("Checks").getByRole("img", { name: "passed" }).waitFor();
});

test("nothing in an interrupted workflow is shown as running, and its agent's words still arrive", async () => {
  const it = project(onTestFinished, { "flow.json": JSON.stringify({ nodes: { a: { prompt: "Go." } } }) });
  const agent = `echo "first words"; ${hold()}; echo "last words"`;
  const runner = it.start(["run", "flow.json", "--id", "r", "--agent-cmd", agent]);
  const { page, link, press, region, becomes } = await openDashboard(it, "all");
  await region("At work").getByRole("link").click();
  await link("a: running").click();
  await region("Live").getByText("first words").waitFor();
  runner.child.kill("SIGKILL");
  await link("a: interrupted").waitFor();
  await region("Transcript").getByText("has no result yet").waitFor();
  expect(await page.locator("main").innerText()).not.toMatch(/running|Live/i);
  expect((await it.run(["status", "r"])).stdout).toMatch(/a +interrupted/);
  it.release();
  await region("Transcript").getByText("last words").waitFor();

  await link("Timeline").click();
  await page.locator(".step").getByText("a · interrupted").waitFor();
  await press("Resume");
  await becomes("succeeded");
  await page.locator(".step").getByText("with an interruption").waitFor();
});
