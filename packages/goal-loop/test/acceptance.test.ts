import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashJson } from "@dogged/checkpoint-store";
import { describe, expect, it } from "vitest";
import { forceGoal, receiptSchema, verifyGoal } from "../src/index.js";
import { CHECK, calls, createWorld, FIX, holding, TEST } from "./support/world.js";

const APPROVE = "echo Fine.; echo VERDICT: approve";
const receiptOf = (view) => receiptSchema.parse(JSON.parse(readFileSync(view.receipt, "utf8")));

describe.concurrent("the contract", () => {
  it("refuses bad input before anything starts", async (t) => {
    const world = await createWorld(t);
    const refusals = [
      [{ checks: [] }, "missing-checks"],
      [{ checks: [" "] }, "invalid-input"],
      [{ objective: " " }, "invalid-input"],
      [{ objective: "x".repeat(32_001) }, "invalid-input"],
      [{ unknown: true }, "invalid-input"],
      [{ checkDir: "nowhere" }, "missing-directory"],
      [{ checkDir: ".." }, "missing-directory"],
      [{ protect: ["../other"] }, "invalid-pattern"],
      [{ readOnly: true, worktree: true }, "invalid-input"],
      [{ agentCmd: "not-installed" }, "missing-agent"],
      [{ limits: { maxCost: 1 } }, "unsupported-by-agent"],
    ];
    for (const [request, code] of refusals) {
      await expect(world.start("claim", request)).rejects.toMatchObject({ code, hint: expect.any(String) });
    }
    expect((await world.runtime.list()).runs).toEqual([]);
  });

  it("takes the agent and the checks from the config, says so, and keeps them when the config changes", async (t) => {
    const defaults = { checks: [CHECK], limits: { maxTurns: 1 } };
    const world = await createWorld(t, { defaults, defaultAgent: calls("echo Looking.", `${FIX}; claim`) });
    const first = await world.run(undefined, { checks: undefined });
    expect(first).toMatchObject({ checks: [CHECK], defaultsApplied: ["checks", "agent", "limits"] });
    defaults.checks = ["false"];
    expect(await world.resume({ limits: { maxTurns: 2 } })).toMatchObject({ status: "succeeded", checks: [CHECK] });
    expect(await world.events("goal.amended")).toMatchObject([{ amendment: { limits: { maxTurns: 2 } } }]);
    const [{ lines }] = await world.events("goal.introduced");
    expect(lines).toContain("protected: existing tests, test-runner configuration, check.sh, test/answer.sh, .dogged/");
  });

  it("lets explicit checks replace the config's, and runs them in the check directory", async (t) => {
    const world = await createWorld(t, { defaults: { checks: ["false"] } });
    const view = await world.run(`${FIX}; claim`, { checks: ["grep -q 42 ../answer.txt"], checkDir: "test" });
    expect(view).toMatchObject({ status: "succeeded", defaultsApplied: [], checkDirectory: join(world.root, "test") });
    expect(world.request(1).cwd).toBe(world.root);
  });
});

describe.concurrent("the checks before any work", () => {
  it("reports a check that cannot run without starting an agent, until it is replaced by one that can", async (t) => {
    const world = await createWorld(t);
    const stopped = { status: "blocked", reason: "check-cannot-run", calls: 0 };
    const view = await world.run(`${FIX}; claim`, { checks: ["no-such-program"] });
    expect(view).toMatchObject({ ...stopped, message: expect.stringContaining("not found") });
    expect(await world.resume({ checks: ["echo 'unclosed"] })).toMatchObject(stopped);
    expect(await world.resume({ checks: [CHECK] })).toMatchObject({ status: "succeeded", calls: 1 });
  });

  it("reports checks that change protected files, and voids their result if the user goes on", async (t) => {
    const world = await createWorld(t);
    const view = await world.run(`${FIX}; claim`, { checks: ["echo >> test/answer.sh"], limits: { maxRejections: 1 } });
    expect(view).toMatchObject({ reason: "check-alters-protected", calls: 0 });
    expect(view.hint).toContain("dogged resume g --allow-edit test/answer.sh");
    expect(await world.resume()).toMatchObject({ reason: "max-rejections", lastClaim: { verdict: "void" } });
    expect(world.read("test/answer.sh")).toBe(TEST);
  });

  it("says that they already pass, and sends back once a claim with no file changed", async (t) => {
    const world = await createWorld(t);
    const view = await world.run("claim", { checks: ["true"], limits: { maxTurns: 1 } });
    expect(view).toMatchObject({ status: "succeeded", checksPassedAtStart: true, turns: 2, rejections: 0 });
    expect(await world.shown()).toMatch(/the checks already pass.*claim sent back.*claim accepted/s);
    expect(world.prompt(1)).toContain("They passed before any work");
    expect(world.prompt(2)).toContain("you changed no file");
  });
});

describe.concurrent("a claim", () => {
  it("is no proof: not an echo of the prompt, a quoted marker or an announcement", async (t) => {
    const world = await createWorld(t);
    const agent = calls("cat", "echo 'I will write GOAL: complete'; echo later", "echo All tests pass.; claim");
    const view = await world.run(agent, { checks: [CHECK, "true"], limits: { maxTurns: 3, maxNoProgress: 9 } });
    expect(view).toMatchObject({
      status: "blocked",
      reason: "max-rejections",
      turns: 5,
      chargedTurns: 3,
      rejections: 3,
    });
    expect(world.prompt(4)).toContain(
      `FAILED: ${CHECK}\nDirectory: ${world.root}\nResult: exit code 3\n<stdout>\nexpected 42\n</stdout>\n<stderr>\nin the test\n</stderr>`,
    );
    expect(world.prompt(4)).toContain("PASSED: true");
    const attempts = await world.events("goal.checks-finished");
    expect(attempts.map(({ turn }) => turn)).toEqual([0, 3, 4, 5]);
    expect(attempts[1].verification.checks).toMatchObject([{ command: CHECK, exitCode: 3 }, { exitCode: 0 }]);
    expect(await world.resume()).toMatchObject({ reason: "max-rejections", turns: 6, rejections: 4 });
  });

  it("is rejected when a check times out", async (t) => {
    const world = await createWorld(t);
    const limits = { checkTimeoutMs: 300, maxRejections: 1 };
    const view = await world.run("claim", { checks: ["exec sleep 600"], limits });
    expect(view).toMatchObject({ reason: "max-rejections", message: expect.stringContaining("timed out") });
  });

  it("is void when the agent's code changes a test while the checks run", async (t) => {
    const world = await createWorld(t, { files: { "app.sh": "", "check.sh": ". ./app.sh; . ./test/answer.sh" } });
    const view = await world.run(calls("echo ': > test/answer.sh' > app.sh; claim", `: > app.sh; ${FIX}; claim`));
    expect(view).toMatchObject({ status: "succeeded", rejections: 1 });
    expect(world.prompt(2)).toContain("changed protected files (test/answer.sh), which voids the result");
    expect(world.read("test/answer.sh")).toBe(TEST);
  });
});

describe.concurrent("the judge", () => {
  it("sees only a claim whose checks pass, with no tools and a fresh context, and can veto", async (t) => {
    const world = await createWorld(t);
    const veto = "echo Explain it too.; echo VERDICT: request-changes";
    const worker = ["claim; fail network", "claim", `${FIX}; claim`];
    const agent = calls(...worker, veto, "echo why > why.txt; claim", APPROVE);
    const view = await world.run(agent, { agent: "able", judge: true });
    expect(view).toMatchObject({ status: "succeeded", turns: 3, rejections: 2, calls: 6 });
    expect([1, 2, 3, 4, 5, 6].map((call) => world.request(call).access).join()).toBe(
      "write,write,write,none,write,none",
    );
    expect(Object.keys(world.request(4))).not.toContain("conversation");
    expect(Object.keys(world.request(4))).not.toContain("mcpServers");
    expect(world.prompt(4)).toMatch(/Make the answer 42\..*I did it\..*-41\n\+42/s);
    expect(world.prompt(5)).toContain("<judge>\nExplain it too.\n</judge>");
    expect(world.request(5).conversation).toEqual(world.request(3).conversation);
    expect(receiptOf(view).judge).toBe("Fine.");
  });

  it("may answer in JSON, whose findings go to the worker", async (t) => {
    const world = await createWorld(t);
    const findings = [{ severity: "major", file: "answer.txt", line: 1, issue: "It is not explained." }];
    const veto = `echo '${JSON.stringify({ verdict: "request-changes", summary: "Nearly.", findings })}'`;
    await world.run(calls(`${FIX}; claim`, veto, "claim", APPROVE), { judge: true });
    expect(world.prompt(3)).toContain("<judge>\nNearly.\n- [major] answer.txt:1 It is not explained.\n</judge>");
  });

  it("does not say yes with a verdict that cannot be parsed", async (t) => {
    const world = await createWorld(t);
    const agent = calls(`${FIX}; claim`, "cat", "echo VERDICT: approve; echo Or not.", "echo I approve.");
    const view = await world.run(agent, { judge: true, limits: { maxFailures: 3 } });
    expect(view).toMatchObject({ status: "blocked", reason: "max-failures", turns: 1, receipt: undefined });
  });

  it("runs while every worker slot is taken, and again if the files change after its yes", async (t) => {
    const world = await createWorld(t, { maxWorkers: 1 });
    const check = holding(`${CHECK} && hold checked`);
    const agent = calls(`${FIX}; claim`, `hold judging; ${APPROVE}`, APPROVE);
    const goal = await world.start(agent, { judge: true, checks: [check] });
    await world.reached("checked");
    await world.start("hold busy", { id: "other", readOnly: true, checks: [], agent: "able" });
    await world.reached("busy");
    world.open("checked");
    await world.reached("judging");
    await world.pause();
    await goal.done;
    world.write({ "unseen.txt": "new\n" });
    expect(await world.resume()).toMatchObject({ status: "succeeded", turns: 1, calls: 4 });
    expect(world.prompt(3)).not.toContain("unseen.txt");
    expect(world.prompt(4)).toContain("unseen.txt");
  });
});

describe.concurrent("the result", () => {
  it("has a receipt that verify compares with the files", async (t) => {
    const world = await createWorld(t);
    const check = `${CHECK} && test ! -e "$CONTROL/open-broken" && echo built > built.txt`;
    const view = await world.run(`${FIX}; echo true > test/new.sh; claim`, { checks: [check], name: "answer" });
    const receipt = receiptOf(view);
    expect(receipt).toMatchObject({
      contract: { name: "answer", objective: "Make the answer 42.", checks: [check] },
      contractHash: hashJson(receipt.contract),
      tree: (await world.events("goal.checks-finished"))[1].verification.files.after,
      claim: { turn: 1, summary: "I did it." },
      checks: [{ command: check, exitCode: 0 }],
    });
    expect(receipt.notCovered.join("\n")).toMatch(/Ignored files.*test\/new\.sh.*built\.txt, which the checks/s);

    expect(await verifyGoal(world.runtime, "g")).toMatchObject({ ok: true, changes: [], receipt: view.receipt });
    world.open("broken");
    expect(await verifyGoal(world.runtime, "g")).toMatchObject({
      ok: false,
      treeMatches: true,
      checks: [{ passed: false }],
    });
    world.sh('rm "$CONTROL/open-broken"; echo more > later.txt');
    expect(await verifyGoal(world.runtime, "g")).toMatchObject({
      ...{ ok: false, treeMatches: false },
      ...{ changes: [{ path: "later.txt", kind: "added" }], checks: [{ passed: true }] },
    });
    await expect(world.send("More!")).rejects.toMatchObject({ code: "run-ended" });
    await expect(forceGoal(world.runtime, "g", "blocked", "No.")).rejects.toMatchObject({ code: "run-ended" });
    expect(await world.resume()).toMatchObject({ status: "succeeded", calls: 1 });
  });

  it("can be forced by a person, on record and with no receipt", async (t) => {
    const world = await createWorld(t);
    await world.start("hold $CALL");
    await world.reached("1");
    await forceGoal(world.runtime, "g", "blocked", "Wrong approach.");
    expect(await world.runtime.status("g")).toMatchObject({ status: "blocked", reason: "forced", openSteps: [] });
    await world.restart();
    await world.reached("2");
    await forceGoal(world.runtime, "g", "succeeded", "Good enough.");
    const view = await world.runtime.status("g");
    expect(view).toMatchObject({ status: "succeeded", reason: "forced", forced: true, receipt: undefined });
    expect(view.message).toContain("Good enough.");
    expect(existsSync(join(view.artifacts, "../receipt.json"))).toBe(false);
    await expect(verifyGoal(world.runtime, "g")).rejects.toMatchObject({ code: "no-receipt" });
  });
});
