import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelScript, SCRIPTED_USAGE, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDashboard } from "../../../apps/cli/browser/dashboard.js";
import { agentSandbox, PROGRAMS, type Sandbox, startDogged, steps } from "../src/index.js";

const { pi } = PROGRAMS;
/** In dollars for a million tokens, as pi is set up. */
const PRICES = { input: 3, output: 15, cacheRead: 0.3 };
const KINDS = ["input", "output", "cacheRead"] as const;
const TOKENS = KINDS.reduce((sum, kind) => sum + SCRIPTED_USAGE[kind], 0);
const COST = KINDS.reduce((sum, kind) => sum + (SCRIPTED_USAGE[kind] * PRICES[kind]) / 1e6, 0);

const FIRST_TURN = steps(
  { text: "I begin with a note.", tool: pi.write("note.txt", "a note\n") },
  { text: "The runner dies here.\n", tool: pi.shell("cat note.txt"), hold: true },
  { text: "Nobody watches me.\nGOAL: complete" },
);
const KILLED_TRY = steps(
  { text: "I look for myself.", tool: pi.shell("echo $PPID > ../agent.pid") },
  { text: "The agent dies here.\n", hold: true },
);
const LAST_TRY = steps({ text: "I mend it.", tool: pi.write("fixed", "yes\n") }, { text: "Mended.\nGOAL: complete" });

/** What `openDashboard` needs of a project. */
const served = (sandbox: Sandbox) => ({
  start(args: string[]) {
    const { process: child } = startDogged(sandbox, ...args);
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "" };
    child.stdout?.on("data", (text) => {
      output.stdout += text;
    });
    return { child, output };
  },
});

/** Takes a duration as the page writes it. */
function secondsIn(text: string): number {
  const units = { ms: 0.001, s: 1, m: 60 };
  return [...text.matchAll(/([\d.]+)(ms|s|m)/g)].reduce((sum, [, count, unit]) => sum + count * units[unit], 0);
}

test("after kills of its runner and of pi in mid-turn, the page has what the model really served", async () => {
  const askedAt: number[] = [];
  let isKilled = false;
  const script: ModelScript = (request) => {
    askedAt.push(performance.now());
    const prompt = request.messages.findLastIndex(({ role }) => role === "user");
    const messages = request.messages.slice(prompt);
    const isFirst = messages[0]?.text.includes("# Goal, turn 1");
    return (isFirst ? FIRST_TURN : isKilled ? LAST_TRY : KILLED_TRY)({ ...request, messages });
  };
  const sandbox = await agentSandbox("pi", { script }, onTestFinished);
  const { model } = sandbox;
  onTestFinished(async () => void (await startDogged(sandbox, "cancel", "g").finished));
  const startedAt = performance.now();
  const runner = startDogged(sandbox, "goal", "fix it", "--check", "test -e fixed", "--agent", "pi", "--id", "g");
  await until(() => model.held === 1);
  const { page, link, press, region, becomes } = await openDashboard(served(sandbox), "run=g&tab=turns");
  await region("Live").getByText("The runner dies here.").waitFor();

  runner.process.kill("SIGKILL");
  await becomes("interrupted");
  await page.getByRole("article", { name: "Turn 1" }).getByText("interrupted", { exact: true }).waitFor();
  expect(await region("Live").count()).toBe(0);
  model.release();
  await region("Transcript").getByText("Nobody watches me.").waitFor();

  await press("Resume");
  await region("Live").getByText("The agent dies here.").waitFor();
  isKilled = true;
  process.kill(Number(readFileSync(join(sandbox.root, "agent.pid"), "utf8")), "SIGKILL");
  await becomes("succeeded");
  const wallSeconds = (performance.now() - startedAt) / 1000;

  // The reply that was held when pi died never got as far as its usage.
  expect(model.requests).toHaveLength(7);
  const answered = model.requests.length - 1;
  const spent = (replies: number) => `${replies * TOKENS} tokens · $${(replies * COST).toFixed(4)}`;
  await page
    .locator(".heading")
    .getByText(`3 agent calls · ${spent(answered)}`)
    .waitFor();
  await link("Turns").click();
  await region("The agent failed").waitFor();
  await page.getByRole("article", { name: "Turn 2" }).getByText(spent(3)).waitFor();
  await link(/Turn 1/).click();
  const first = await page.getByRole("article", { name: "Turn 1" }).getByText(spent(3)).innerText();
  // The page cuts off parts of a second. pi was at work from its first request of a turn to its last.
  const atLeast = (from: number, to: number) => Math.floor((askedAt[to] - askedAt[from]) / 1000);
  expect(secondsIn(first.split(" · ")[0])).toBeGreaterThanOrEqual(atLeast(0, 2));

  await link("Usage").click();
  const tile = (name: string) => page.locator(".tile", { hasText: name }).locator("strong").innerText();
  expect([await tile("Tokens"), await tile("Cost")]).toEqual([
    `${answered * TOKENS}`,
    `$${(answered * COST).toFixed(4)}`,
  ]);
  await page.getByRole("img", { name: `Tokens over time: ${answered * TOKENS} ` }).waitFor();
  const atWork = secondsIn(await tile("Time at work"));
  expect(atWork).toBeGreaterThanOrEqual(atLeast(0, 2) + atLeast(3, 4) + atLeast(5, 6));
  expect(atWork).toBeLessThan(wallSeconds);

  await link("Transcript").click();
  await page.getByRole("log").getByText("claim accepted").waitFor();
  const said = await page.locator(".entry.text, .entry.tool").locator("pre").allInnerTexts();
  expect(said).toEqual([
    ...["I begin with a note.", "write note.txt", "The runner dies here.", "bash cat note.txt"],
    ...["Nobody watches me.\nGOAL: complete", "I look for myself.", "bash echo $PPID > ../agent.pid"],
    ...["The agent dies here.", "I mend it.", "write fixed", "Mended.\nGOAL: complete"],
  ]);
});
