import { expect, onTestFinished, test } from "vitest";
import { installZod } from "../../../packages/sdk/test/plugin-project.js";
import { project } from "../test/harness.js";
import { openDashboard } from "./dashboard.js";

const EARLIER = Array.from({ length: 3000 }, (_, at) => `- [x] T${at + 10} Earlier work ${at + 10}\n`).join("");
const LIST = `- [ ] T1 Name a <img src=x> file\n- [ ] T2 Try again\n- [ ] T3 Leave this out\n${EARLIER}`;

const AGENT = `
if grep -q "Call it T1" || [ -e "$STAGE/$DOGGED_TASK" ]; then echo "a new line" > "$DOGGED_TASK"; echo "GOAL: complete"
else echo "GOAL: blocked What of <b>$DOGGED_TASK</b>? See https://example.invalid/agent"; fi`;

/** Gives each run a fact with links, as a pull request does. */
const PLUGIN = `
import { z } from "zod";
const links = ["https://example.invalid/pull/7", "javascript:void(0)"];
const facts = [{ name: "pull request", text: [...links, "https://example.invalid/text"].join("\\n"), isResult: true, links }];
const extension = { name: "links", options: z.object({}), data: z.object({}) };
export default {
  name: "links",
  runExtensions: [{ ...extension, prepare: async () => ({ data: {} }), overview: () => ({ facts }) }],
};`;

test("in a list of thousands, parked tasks are answered, retried and skipped", async () => {
  const it = project(onTestFinished, {
    "tasks.md": LIST,
    ".dogged/p.mjs": PLUGIN,
    ".dogged/config.yaml": "plugins: [./p.mjs]",
  });
  it.git("config", "user.name", "Test");
  it.git("config", "user.email", "test@example.com");
  it.git("add", ".");
  it.git("commit", "-m", "Start");
  installZod(it.root);
  const check = 'test -f "$DOGGED_TASK"';
  await it.run(["backlog", "tasks.md", "--id", "r", "--parallel", "3", "--check", check, "--agent-cmd", AGENT]);
  const { page, region, becomes } = await openDashboard(it, "run=r&tab=tasks");
  page.setDefaultTimeout(120_000);
  const tasks = page.getByRole("region", { name: /^Task / });
  const act = async (task: string, name: string, answer?: string) => {
    await region(`Task ${task}`).getByRole("button", { name }).click();
    const dialog = page.getByRole("dialog", { name: `${name} ${task}` });
    if (answer) await dialog.getByLabel("Your answer").fill(answer);
    await dialog.getByRole("button", { name }).click();
    await dialog.waitFor({ state: "detached" });
  };
  await region("Task T1").getByText("What of <b>T1</b>?").waitFor();
  expect(await region("Task T1").innerText()).toContain("Name a <img src=x> file");
  expect(await tasks.count()).toBe(100);
  const outward = await page.locator("a:not([href^='#'])").evaluateAll((links) => links.map((link) => link.href));
  expect(outward).toEqual(["https://example.invalid/pull/7"]);

  await page.getByLabel("Find a task").fill("t3009");
  await expect.poll(() => tasks.allInnerTexts()).toEqual([expect.stringContaining("Earlier work 3009")]);
  await page.getByLabel("Find a task").fill("");
  await page.getByLabel("State").selectOption("blocked");
  await expect.poll(() => tasks.count()).toBe(3);
  await page.getByLabel("State").selectOption("");

  await act("T3", "Skip");
  await region("Task T3").getByText("You skipped it.").waitFor();
  await act("T1", "Answer", "Call it T1");
  await region("Task T1").getByText("done", { exact: true }).waitFor();
  expect(await region("Task T1").innerText()).toContain(it.git("rev-parse", "dogged/tasks").slice(0, 10));
  await region("Task T1").getByText("Changes").click();
  await region("Task T1").getByText("a new line").waitFor();
  it.release("T2");
  await act("T2", "Retry");
  await becomes("succeeded");
  expect(it.git("log", "--format=%s", "dogged/tasks")).toMatch(/^Try again\nName a .* file\nStart\n$/);
}, 300_000);
