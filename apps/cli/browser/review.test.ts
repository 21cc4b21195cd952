import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { night, task, withList } from "../test/kinds/nights.js";
import { committed } from "../test/kinds/runs.js";
import { agent, FIX, sums, testOf, workflow } from "../test/kinds/sums.js";
import { openDashboard } from "./dashboard.js";

const CHEAT = String.raw`printf 'module.exports = (a, b) => {\n  if (a === 2 && b === 3) return 5;\n  return a - b;\n};\n' > src/add.js`;
const NEW_TEST = `cat > test/zero.test.js <<'END'\n${testOf("adds zero", 'require("node:assert").equal(add(1, 0), 1);')}END`;

test("a comment on a line survives a reload, starts a follow-up, and all the work is shipped", async () => {
  const it = sums(onTestFinished);
  const work = `case $N in 1) echo "// gone" > test/add.test.js ;; 2) ${CHEAT}; ${NEW_TEST}\n;; *) ${FIX} ;; esac`;
  await it.run(["goal", "Mend add", "--check", "node --test", "--id", "g", ...agent(work)]);
  it.write({ "spec.md": "by hand\n" });
  const { page, press, region, becomes } = await openDashboard(it, "run=g");
  const change = region("The change");
  await region("What Dogged undid").getByText("// gone").waitFor();
  await region("Tests from red to green").getByText("adds").waitFor();
  await region("New tests").getByText("adds zero").waitFor();
  const suspect = change.locator(".line", { hasText: "a === 2" });
  expect(await suspect.locator("+ .line-note").innerText()).toContain("special-case");

  await suspect.getByRole("button", { name: "Comment on line 2" }).click();
  await page.keyboard.type("Add them, <b>really</b>");
  await page.reload();
  expect(await change.getByLabel("Comment on src/add.js:2", { exact: true }).inputValue()).toBe(
    "Add them, <b>really</b>",
  );
  await press("Ask for changes");
  await page.getByLabel("About the whole change").fill("Nearly there.");
  await press("Start a follow-up");
  await page.getByText("follow-up of").waitFor();
  await becomes("succeeded");
  expect(it.staged("prompt-3")).toContain(
    "Nearly there.\n\nsrc/add.js:2\n> if (a === 2 && b === 3) return 5;\nAdd them, <b>really</b>",
  );
  await change.getByText("a + b").waitFor();
  await change.getByText("adds zero").waitFor();
  expect(await change.locator(".totals").innerText()).toBe("2 files +3 −1");
  expect(await page.getByText("special-case").count()).toBe(0);

  await press("Ship");
  await page.getByLabel("Branch").fill("mended");
  await page.keyboard.press("Enter");
  await region("Next step").getByText("on mended.").waitFor();
  expect(it.git("diff", "--name-only", "HEAD", "mended")).toBe("src/add.js\ntest/zero.test.js\n");
  expect(it.git("show", "mended:src/add.js")).toContain("a + b");
  expect(await region("Next step").getByRole("button").count()).toBe(0);
}, 300_000);

const AWKWARD = String.raw`
for n in $(seq 21); do echo "<img src=x> $n" > "file-$n.html"; done
seq 5000 | sed 's/.*/const line& = &;/' > long.js
dd if=/dev/zero of=model.bin bs=1000000 count=30
printf 'seen\rhidden\n' > cr.txt
printf 'caf\351\n' > latin.txt`;

test("each file of an awkward change is readable at once, also on a phone, and the change is applied", async () => {
  const it = committed(onTestFinished);
  await it.run([...workflow(it, { work: { run: AWKWARD } }), "--worktree"]);
  const { page, press } = await openDashboard(it, "run=r", { viewport: { width: 360, height: 740 } });
  const list = page.getByRole("navigation", { name: "Changed files" });
  const file = (name: string) => page.getByRole("group", { name, exact: true });
  expect(await list.locator(".totals").innerText()).toBe("25 files +5,023 −0");
  await file("cr.txt").getByText("seen<CR>hidden").waitFor();
  await file("latin.txt").getByText("café").waitFor();
  await file("file-21.html").getByText("<img src=x> 21").waitFor();
  await file("long.js").getByText("const line5000 = 5000;").waitFor();
  await list.getByRole("button", { name: "model.bin" }).click();
  await file("model.bin").getByText("It is binary: 30,000,000 bytes.").waitFor();
  const last = file("long.js").locator(".line", { hasText: "line5000" });
  await last.getByRole("button", { name: "Comment on line 5000" }).waitFor();
  expect(await last.locator(".syntax-keyword").innerText()).toBe("const");
  expect([
    await page.locator("main img").count(),
    await page.evaluate(() => document.documentElement.scrollWidth),
  ]).toEqual([0, 360]);

  await page.getByText("No check has verified this change.").waitFor();
  await press("Apply");
  await page.getByText("Applied 25 files.").waitFor();
  expect(it.exists("long.js")).toBe(true);
}, 300_000);

test("a goal's review shows an edit by hand in its worktree, which Apply would bring too", async () => {
  const it = committed(onTestFinished);
  const { worktree } = await it.json(
    "goal",
    "Work",
    "--check",
    "test -e a",
    "--id",
    "g",
    "--worktree",
    ...agent("touch a"),
  );
  writeFiles(worktree, { "mine.txt": "by hand\n" });
  const { region } = await openDashboard(it, "run=g");
  await region("Also in its worktree").getByText("by hand").waitFor();
  expect(await region("The change").locator(".totals").innerText()).toBe("1 file +0 −0");
}, 300_000);

test("a backlog is reviewed task by task, and a parked task gets its comments as one message", async () => {
  const it = withList(onTestFinished, task("T1") + task("T2"));
  const cases =
    'T1) echo one > T1.txt ;; T2) grep -q "Say two" "$P" || { printf "a\\nb\\n" > T2.txt; ask "Which?"; } ;;';
  await night(it, cases);
  const { page, press, region, becomes } = await openDashboard(it, "run=r");
  await press("First task");
  await region("Checks that passed").getByText("test -f T1.txt").waitFor();
  await press("Next task");
  const draft = region("The change").getByRole("group", { name: "T2.txt" });
  for (const [line, text] of ["Say two", "And no more"].entries()) {
    await draft.getByRole("button", { name: `Comment on line ${line + 1}` }).click();
    await draft.getByLabel(`Comment on T2.txt:${line + 1}`, { exact: true }).fill(text);
  }
  await press("Ask for changes");
  await press("Send to the agent");
  await becomes("succeeded");
  expect(it.staged("prompt-T2")).toContain("T2.txt:1\n> a\nSay two\n\nT2.txt:2\n> b\nAnd no more");
  expect(await page.getByText("not yet sent").count()).toBe(0);
}, 300_000);
