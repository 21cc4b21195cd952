import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CONCERNS, installZod, RAISE } from "../../../packages/sdk/test/plugin-project.js";
import { goal } from "../test/goals.js";
import { COUNT, hold, project } from "../test/harness.js";
import { openDashboard } from "./dashboard.js";

const withFlow = (nodes: object, files = {}) =>
  project(onTestFinished, { "flow.json": JSON.stringify({ name: "release", nodes }), ...files });

test("a run is watched as it happens, and its node is approved", async () => {
  const it = withFlow({
    write: { prompt: "Write it.", writes: ["a.txt"] },
    ship: { needs: "write", approval: "Ship it?" },
    tell: { needs: "ship", run: 'echo "$SAID"', env: { SAID: "{{ nodes.ship.output }}" } },
  });
  const { page, link, press, region, becomes } = await openDashboard(it);
  await page.getByText("No runs here yet").waitFor();
  const agent = `echo "first words"; ${hold()}; echo "a new line" > a.txt; echo "last words"`;
  await it.run(["run", "flow.json", "--id", "r", "--agent-cmd", agent, "--detach"]);
  await region("At work").getByRole("link").click();
  await link("write: running").click();
  await region("Live").getByText("first words").waitFor();
  expect(await link("ship: pending").count()).toBe(1);

  it.release();
  await link("write: succeeded").waitFor();
  await region("Output").getByText("last words").waitFor();
  await region("Changes").getByText("a new line").waitFor();
  await becomes("awaiting approval");
  await link("All runs").click();
  await region("Needs you").getByText("Ship it?").click();
  await page.getByRole("textbox", { name: "Comment" }).fill("Go ahead");
  await press("Approve");
  await link("Graph").click();
  await link("tell: succeeded").waitFor();
  await becomes("succeeded");
  expect((await it.json("status", "r")).nodes.tell.output).toBe("Go ahead");
});

test("a rerun is previewed from a node, refused once the files have moved on, and then started", async () => {
  const it = withFlow(
    {
      plan: { run: COUNT, reads: ["flow.json"] },
      verify: { needs: "plan", run: `${COUNT}; grep -q good a.txt`, reads: ["a.txt"] },
    },
    { "a.txt": "bad" },
  );
  await it.run(["run", "flow.json", "--id", "r"]);
  it.write({ "a.txt": "good", "stray.txt": "" });
  const { page, link, press, region, becomes } = await openDashboard(it, "run=r&tab=graph");
  await link("verify: failed").click();
  await press("Rerun from verify");
  expect(await region("Drifted files (2)").innerText()).toMatch(/a\.txt read by verify\s+stray\.txt no node/);
  expect(await page.getByRole("button", { name: "Start rerun" }).isDisabled()).toBe(true);
  await press("Preview that instead");
  await page.getByText("stray.txt accepted").waitFor();
  expect(await region("Reset (1)").innerText()).toContain("verify failed");
  expect(await region("Reused (1)").innerText()).toContain("plan succeeded");

  it.write({ "a.txt": "good, and edited again" });
  const replanned = page.waitForResponse(/planRerun/);
  await press("Start rerun");
  await page.getByRole("alert").waitFor();
  await replanned;
  expect(await it.json("list")).toHaveLength(1);
  await press("Start rerun");
  await becomes("succeeded");
  await link("Graph").click();
  expect(await link("plan: succeeded").innerText()).toContain("reused");
  expect(it.lines("starts")).toEqual(["plan", "verify", "verify"]);
  await link("Lineage").click();
  await expect.poll(() => page.locator(".chain .badge").allInnerTexts()).toEqual(["failed", "succeeded"]);
});

test("a resume's warnings are shown until dismissed, and a removed run offers no action", async () => {
  const it = withFlow({ a: { run: "true" }, b: { needs: "a", run: "false" } });
  await it.run(["run", "flow.json", "--id", "r"]);
  it.write({ "flow.json": JSON.stringify({ nodes: { a: { run: "true" } } }), "stray.txt": "" });
  const { page, press, region } = await openDashboard(it, "run=r");
  await press("Resume");
  await region("Warnings").getByText("flow.json has changed").waitFor();
  await region("Warnings").getByText("stray.txt").waitFor();
  await press("Dismiss");
  await region("Warnings").waitFor({ state: "detached" });
  await it.run(["wait", "r"]);
  await it.run(["clear", "r"]);
  await page.getByRole("alert").getByText("There is no run").waitFor();
  expect(await page.getByRole("button", { name: /^(Resume|Cancel)$/ }).count()).toBe(0);
});

test("a goal is paused, written to and resumed, and each turn shows what happened, as text", async () => {
  const it = project(onTestFinished);
  const markup = '<img src="x" onerror="document.title=1">';
  const first = `echo '${markup}' > a.html; printf '${markup} \\033[31mred\\nGOAL: complete'`;
  const agent = `${hold()}; if [ -e a.html ]; then touch fixed; echo "GOAL: complete"; else ${first}; fi`;
  await it.run(goal(agent, "--check", "test -e fixed || { echo not fixed yet; false; }", "--detach"));
  await it.reached("holding");
  const { page, link, press, region, becomes } = await openDashboard(it, "run=g");
  await press("Pause");
  await becomes("paused");
  await press("Message");
  await page.getByRole("textbox", { name: "Message" }).fill("Mind the cache");
  await press("Send");
  await page.getByText("gets 1 message").waitFor();
  it.release();
  await press("Resume");
  await becomes("succeeded");

  await link(/rejected/).click();
  await region("Answer").getByText(`${markup} red`).waitFor();
  await region("Changes").getByText(markup).waitFor();
  await region("Checks").getByText("not fixed yet", { exact: true }).waitFor();
  await page.getByText("Prompt", { exact: true }).click();
  await page.getByText("Mind the cache").waitFor();
  await link("Transcript").click();
  await page.getByRole("log").getByText(`${markup} red`).waitFor();
  expect(await page.locator("main img").count()).toBe(0);
});

test("after a broken connection the page catches up, with nothing missing or doubled", async () => {
  const it = withFlow({ a: { prompt: "Go." }, b: { needs: "a", run: "true" }, c: { needs: "b", run: "true" } });
  await it.run(["run", "flow.json", "--id", "r", "--agent-cmd", `echo before; ${hold()}; echo after`, "--detach"]);
  const { page, ui, link, cut, becomes } = await openDashboard(it, "run=r&tab=transcript");
  await page.getByRole("log").getByText("before").waitFor();
  cut();
  await page.getByText("Reconnecting").waitFor();
  it.release();
  await it.run(["wait", "r"]);
  cut(false);
  await becomes("succeeded");
  await page.getByRole("log").getByText("c: succeeded").waitFor();
  expect((await page.getByRole("log").innerText()).match(/before|after/g)).toEqual(["before", "after"]);
  await link("Timeline").click();
  await expect.poll(() => page.locator(".step-name").allInnerTexts()).toEqual([" a", " b", " c"]);
  expect(await page.locator(".step").getByRole("img", { name: "succeeded" }).count()).toBe(3);
  ui.child.kill("SIGINT");
  expect((await ui.done).code).toBe(130);
});

/** Speaks pi's format, so that it can report usage. */
const METERED_AGENT = `#!/bin/sh
echo '{"type":"session","id":"s"}'
echo '{"type":"message_end","message":{"role":"assistant","stopReason":"stop","content":[{"type":"text","text":"ok"}],"usage":{"input":900,"output":100,"cacheRead":0,"cacheWrite":0,"cost":{"total":0.25}}}}'
echo '{"type":"agent_settled"}'
`;

test("on a dark phone every view fits, and a run at its budget is resumed with a higher one", async () => {
  const it = withFlow({ a: { prompt: "One." }, [`b${"-long".repeat(10)}`]: { needs: "a", prompt: "Two." } });
  const config = `agent: metered\nagents: { metered: { driver: pi, command: ${join(it.root, "agent")} } }`;
  it.write({ agent: METERED_AGENT, ".dogged/config.yaml": config });
  chmodSync(join(it.root, "agent"), 0o755);
  await it.run(["run", "flow.json", "--id", "r", "--max-calls", "1"]);
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  const { page, link, press, becomes } = await openDashboard(it, "run=r&tab=usage", phone);
  await page.getByRole("img", { name: "Tokens over time: 1K" }).waitFor();
  await press("Resume");
  await page.getByLabel("Agent calls").fill("5");
  await page.keyboard.press("Enter");
  await becomes("succeeded");
  await page.getByRole("img", { name: "Tokens over time: 2K" }).waitFor();
  await page.getByRole("img", { name: "Cost over time: $0.50" }).waitFor();
  const views = { Graph: ".node", Timeline: ".track", Transcript: ".log", Usage: ".chart", Lineage: ".chain" };
  for (const [name, sign] of Object.entries({ ...views, Files: ".code", Details: ".facts", "All runs": ".rows" })) {
    await link(name).click();
    await page.locator(sign).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
  }
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await ground()).toBe("rgb(15, 17, 22)");
  await press("Theme: auto");
  await expect.poll(ground).toBe("rgb(246, 247, 249)");
});

test("a graph of 10,000 nodes is drawn only where it is seen, and is walked and cancelled by keyboard", async () => {
  const chain = Array.from({ length: 9999 }, (_, index) => [`n${index + 1}`, { needs: `n${index}`, run: "true" }]);
  const it = withFlow({ n0: { approval: "Begin?" }, ...Object.fromEntries(chain) });
  await it.run(["run", "flow.json", "--id", "r"]);
  const { page, link, becomes } = await openDashboard(it, "run=r&tab=graph");
  const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  await page.getByLabel("Find a node").fill("n9000");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "n9000" }).waitFor();
  await page.keyboard.press("Tab");
  await expect.poll(focused).toBe("n9000: pending");
  for (let index = 9001; index <= 9012; index++) {
    await page.keyboard.press("ArrowDown");
    await expect.poll(focused).toBe(`n${index}: pending`);
  }
  expect((await link("n9012: pending").boundingBox()).y).toBeLessThan(page.viewportSize().height);
  expect(await page.locator(".node").count()).toBeLessThan(30);

  await page.getByRole("button", { name: "Cancel" }).press("Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await focused()).trim()).toBe("Cancel");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Cancel the run" }).press("Enter");
  await becomes("cancelled");
  await link("n9012: skipped").waitFor();
});

test("a script's question is answered, and its approval rejected", async () => {
  const script = `export default async (ctx) => {
    const [reply] = await ctx.gatherReplies([ctx.mail("user", "Which database?")]);
    return [reply.text, (await ctx.approval("Migrate?")).approved];
  }`;
  const it = project(onTestFinished, { "ask.mjs": script });
  await it.run(["run", "ask.mjs", "--id", "s", "--agent-cmd", "cat"]);
  const { page, press, becomes } = await openDashboard(it, "run=s");
  await page.getByRole("textbox", { name: "Answer" }).fill("Postgres");
  await press("Answer");
  await press("Reject");
  await becomes("succeeded");
  expect((await it.json("status", "s")).result).toEqual(["Postgres", false]);
});

test("a run's concerns mark it in the list, and lead its page as plain text", async () => {
  const it = withFlow(
    { a: { raise: CONCERNS } },
    { ".dogged/p.mjs": RAISE, ".dogged/config.yaml": "plugins: [./p.mjs]" },
  );
  installZod(it.root);
  await it.run(["run", "flow.json", "--id", "r"]);
  const { page, region } = await openDashboard(it);
  await page.getByText("2 concerns").waitFor();
  await page.getByText("2 concerns").click();
  await region("Concerns").getByText("src/sum.js:3").waitFor();
  expect(await region("Concerns").textContent()).toContain("It compares with <b>41</b>");
});
