import { type OnFinished, until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import {
  type OwnerNotice,
  type OwnerNotifierOptions,
  openDogged,
  ownerTools,
  startOwnerNotifier,
} from "../src/index.js";
import { ownerProject } from "./owner-project.js";

async function host(onFinished: OnFinished, files = {}) {
  const project = await ownerProject(openDogged, onFinished, files);
  const { dogged } = project;
  const told: OwnerNotice[] = [];
  /** One life of a host: it looks once, and stops. */
  async function look(options: Partial<OwnerNotifierOptions> = {}) {
    const deliver = (notice: OwnerNotice) => told.push(notice) > 0;
    const notifier = startOwnerNotifier({
      dogged,
      serves: (chat) => chat === "a",
      deliver,
      intervalMs: Infinity,
      ...options,
    });
    await notifier.check();
    await notifier.close();
  }
  const wait = ownerTools.find(({ name }) => name === "dogged_wait");
  return { ...project, told, look, wait: (context = {}) => wait?.call({ id: "g" }, { dogged, chat: "a", ...context }) };
}

describe.concurrent("the owner notifier", () => {
  test("tells only the owner, once for each stop, across restarts and rivals", async ({ onTestFinished }) => {
    const { dogged, drive, answer, look, told } = await host(onTestFinished);
    answer("GOAL: blocked Which colour?");
    await Promise.all([drive("a", "g"), drive("b", "theirs"), drive(undefined, "nobodys")]);

    await Promise.all([look(), look(), look(), look()]);
    await dogged.pause({ id: "g" });
    await look();
    expect(told).toMatchObject([{ chat: "a", text: expect.stringContaining("Which colour?") }]);
    await dogged.resume({ id: "g" });
    await look();
    answer();
    await dogged.resume({ id: "g" });
    await look();
    await look();

    expect(told.map(({ run }) => `${run.id} ${run.status}`)).toEqual(["g blocked", "g blocked", "g succeeded"]);
    expect(new Set(told.map(({ key }) => key)).size).toBe(3);
  });

  test("offers a notice again, with the same key, until the host has taken it", async ({ onTestFinished }) => {
    const { drive, answer, look, told, warnings } = await host(onTestFinished);
    answer();
    await drive("a", "g");
    const keys: string[] = [];

    await look({ deliver: ({ key }) => keys.push(key) < 0 });
    await look({ deliver: ({ key }) => Promise.reject(new Error(`offline ${keys.push(key)}`)) });
    await look();
    await look();

    expect(told).toHaveLength(1);
    expect(keys).toEqual([told[0]?.key, told[0]?.key]);
    expect(warnings).toEqual([expect.stringContaining("offline")]);
  });

  test("does not repeat what the owner's wait gave", async ({ onTestFinished }) => {
    const { drive, started, answer, look, told, wait } = await host(onTestFinished);
    const run = drive("a", "g");
    await started();

    const waiting = wait({ onProgress: () => answer() });
    await run;
    await look();
    expect((await waiting)?.data.status).toBe("succeeded");
    await look();

    expect(told).toEqual([]);
  });

  test("still tells the owner after another chat's wait, and after one that was given up", async ({
    onTestFinished,
  }) => {
    const { drive, answer, look, told, wait } = await host(onTestFinished);
    answer();
    await drive("a", "g");

    await wait({ chat: "b" });
    await wait({ signal: AbortSignal.abort() });
    await look();

    expect(told).toHaveLength(1);
  });

  test("tells of an approval while other nodes work, and not again when the run stops for it", async ({
    onTestFinished,
  }) => {
    const flow = "name: f\nnodes:\n  gate: { approval: Ship it? }\n  work: { run: sh ~/worker.sh, writes: [] }\n";
    const { dogged, answer, look, told } = await host(onTestFinished, { "f.yaml": flow });
    const run = dogged.run({ file: "f.yaml", id: "g", labels: { chat: "a" } });

    await until(() => look().then(() => told.length));
    answer();
    expect((await run).status).toBe("awaiting-approval");
    await look();

    expect(told).toMatchObject([{ run: { status: "running" }, approval: { node: "gate", message: "Ship it?" } }]);
  });
});
