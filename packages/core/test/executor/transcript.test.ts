import { until } from "@dogged/testkit";
import { expect, it } from "vitest";
import { readTranscript } from "../../src/executor/index.js";
import { fakeDriver } from "./fake-driver.mjs";
import { harness } from "./harness.js";

function read({ directory }, options = {}) {
  const events = [];
  const done = (async () => {
    for await (const event of readTranscript(directory, fakeDriver(), options)) events.push(event);
    return events.map((event) => (event.type === "text" ? event.text : event.type));
  })();
  return { events, done };
}

it("follows a call from before its start, through a repair, to its end", async () => {
  const script = "if [ -e prompt.2 ]; then say again; answer 1; else tool 1; hold go; answer one; fi";
  const call = harness().agent(script, { schema: { type: "number" } });
  const follower = read(call, { follow: true });
  const result = call.run();
  await until(() => follower.events.length === 2);
  expect(await read(call).done).toEqual(["prompt", "tool-started"]);
  call.touch("go");
  expect(await follower.done).toEqual(["prompt", "tool-started", "prompt", "again"]);
  await result;
  expect(await read(call, { follow: true }).done).toEqual(await follower.done);
});

it("stops following when told to, or when an orphaned agent ends", async () => {
  const call = harness().agent("tool 1; hold go; say bye");
  const runner = call.startElsewhere();
  await runner.saw("tool-started");
  await runner.kill();
  const stop = new AbortController();
  const [stopped, patient] = [read(call, { follow: true, signal: stop.signal }), read(call, { follow: true })];
  await until(() => stopped.events.length === 2);
  stop.abort();
  expect(await stopped.done).toEqual(["prompt", "tool-started"]);
  call.touch("go");
  expect(await patient.done).toEqual(["prompt", "tool-started", "bye"]);
});

it("masks secrets that arrive in pieces, and removes escape sequences", async () => {
  const key = ["-----BEGIN PRIVATE KEY-----", "A".repeat(64), "-----END PRIVATE KEY-----"];
  const script = `say very-sec; say 'ret-value \\u001b[2J'; ${key.map((line) => `say '${line}\\n';`).join(" ")} tool 1 $SERVICE_TOKEN`;
  const call = harness().agent(script, { prompt: "Use very-secret-value." });
  await call.run();
  const { events, done } = read(call, { env: { SERVICE_TOKEN: "very-secret-value" } });
  await done;
  expect(events.map((event) => event.text ?? event.detail)).toEqual([
    "Use [redacted].",
    "[redacted] [redacted]\n",
    "[redacted]",
  ]);
});
