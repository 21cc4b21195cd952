import { expect, onTestFinished, test } from "vitest";
import { hold, project } from "../test/harness.js";
import { openDashboard } from "./dashboard.js";

const withFlow = (nodes: object) => project(onTestFinished, { "flow.json": JSON.stringify({ nodes }) });

test("after a retry and an edit by hand, the card shows all that is approved, and what is new", async () => {
  const tries = 'if [ -e a.txt ]; then echo "second try" > b.txt; else echo "first try" > a.txt; false; fi';
  const it = withFlow({
    work: { run: tries, writes: ["*.txt"], retry: { times: 1, delay: "1ms" } },
    ok: { needs: "work", approval: "Ship it?" },
    ship: { needs: "ok", run: 'cat a.txt b.txt > "$STAGE/shipped"' },
  });
  await it.run(["run", "flow.json", "--id", "r"]);
  const { page, press, region, becomes } = await openDashboard(it, "run=r");
  const all = region("All that you approve");
  await all.getByText("first try").waitFor();
  await all.getByText("second try").waitFor();

  it.write({ "b.txt": "second try\nby hand\n" });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await region("Edited since this was asked").getByText("by hand").waitFor();
  expect(await all.innerText()).not.toContain("by hand");
  await press("Approve");
  await page.getByText("The files have changed since this was approved").waitFor();
  await page.reload();
  const since = region("Changed since it was last shown");
  await since.getByText("by hand").waitFor();
  expect(await since.innerText()).not.toContain("first try");
  for (const line of ["first try", "second try", "by hand"]) await all.getByText(line).waitFor();
  expect(it.staged("shipped")).toBe("");

  // The request is replaced while the click is on its way.
  await page.route(
    "**/call/approve",
    async (route) => {
      it.write({ "unseen.txt": "not on screen\n" });
      await it.run(["resume", "r"]);
      await route.continue();
    },
    { times: 1 },
  );
  await press("Approve");
  await page.getByRole("alert").getByText("other files than were shown").waitFor();
  await since.getByText("not on screen").waitFor();
  await press("Approve");
  await becomes("succeeded");
  expect(it.staged("shipped")).toBe("first try\nsecond try\nby hand\n");
});

test("a double click approves one request, an expired one has no buttons, and a busy workspace is waited for", async () => {
  const it = withFlow({
    a: { approval: "A?" },
    b: { approval: "B?" },
    late: { approval: "Late?", expires: "1h" },
    ship: { needs: ["a", "b"], run: 'echo x > "$STAGE/shipped"', writes: ["out"] },
  });
  it.write({
    "../stage/other.json": JSON.stringify({ nodes: { a: { run: hold(), writes: ["out"] } } }),
    "../stage/earlier.cjs": "const { now } = Date; Date.now = () => now() - 2 * 3_600_000;",
  });
  await it.run(["run", "flow.json", "--id", "r"], { env: { NODE_OPTIONS: `--require ${it.stage}/earlier.cjs` } });
  await it.run(["run", "../stage/other.json", "--id", "other", "--detach"]);
  await it.reached("holding");
  const { page, region, becomes } = await openDashboard(it, "run=r");
  await region("Approval of late").getByText("expired").waitFor();
  expect(await region("Approval of late").getByRole("button").count()).toBe(0);

  const approve = (node: string) => region(`Approval of ${node}`).getByRole("button", { name: "Approve" });
  const sent: string[] = [];
  page.on("request", (request) => request.url().endsWith("/approve") && sent.push(request.postDataJSON().node));
  await approve("a").click();
  await region("Approval of a").waitFor({ state: "detached" });
  // However long its second click takes to arrive.
  await approve("b").click({ trial: true });
  await approve("b").dispatchEvent("click", { detail: 2 });
  await becomes("waiting");
  await page.reload();
  await page.getByText(/^Approved\. It goes on by itself.*Run other is at work/).waitFor();
  expect(sent).toEqual(["a"]);
  await approve("b").click();
  await region("Approval of b").waitFor({ state: "detached" });
  it.release();
  await it.reached("shipped");
});
