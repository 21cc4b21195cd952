import { expect, test } from "vitest";
import { builtInDrivers, claudeDriver } from "../../src/index.js";
import { RECORDINGS } from "./recordings.js";

const request = { agent: { name: "a", driver: "a" }, prompt: "", cwd: "/", access: "write" } as const;

test.each(builtInDrivers.filter(({ name }) => name !== "command" && name !== "opencode"))(
  "$name is closed by the end of a success, and not before it has its answer",
  (driver) => {
    const reader = driver.reader(request, { conversationId: "c" });
    for (const line of RECORDINGS[driver.name]?.[0]?.stdout.split("\n") ?? []) {
      reader.read(line);
      const { outcome } = reader.finish({ code: null, signal: "SIGTERM", stderr: "", endedAt: 0 });
      expect(reader.isClosed?.()).toBe(outcome === "ok");
    }
    expect(reader.isClosed?.()).toBe(true);
  },
);

test("Claude Code's turn stays open for a subagent in the background, and not for a server", () => {
  const reader = claudeDriver.reader(request, { conversationId: "c" });
  const closed = [
    { type: "system", subtype: "task_started", task_id: "server", task_type: "local_bash" },
    { type: "system", subtype: "task_started", task_id: "helper", task_type: "local_agent" },
    { type: "result", result: "Waiting." },
    { type: "system", subtype: "task_notification", task_id: "helper" },
    { type: "result", result: "Done." },
  ].map((event) => reader.read(JSON.stringify(event)) && reader.isClosed?.());
  expect(closed).toEqual([false, false, false, false, true]);
});

test("what Claude Code says while it waits for a subagent is no answer if it is stopped then", () => {
  const reader = claudeDriver.reader(request, { conversationId: "c" });
  reader.read(JSON.stringify({ type: "system", subtype: "task_started", task_id: "a", task_type: "local_agent" }));
  reader.read(JSON.stringify({ type: "result", result: "Waiting." }));
  expect(reader.finish({ code: null, signal: "SIGTERM", stderr: "", endedAt: 0 }).outcome).not.toBe("ok");
  expect(reader.finish({ code: 0, signal: null, stderr: "", endedAt: 0 }).outcome).toBe("ok");
});
