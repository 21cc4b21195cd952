import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { replay } from "../../src/conformance/subject.js";
import { geminiDriver } from "../../src/index.js";
import { recording } from "./recordings.js";

const chunk = (finishReason?: string) => ({
  candidates: [{ content: { parts: [{ text: "MAX_TOKENS" }] }, finishReason }],
});
const reply = (reason: string) =>
  JSON.stringify({ method: "generateContentStream", response: [chunk(), chunk(reason), {}] });
const aside = (reason: string) => JSON.stringify({ method: "generateContent", response: chunk(reason) });

async function reportOf(name: string, replies: string[] | undefined) {
  const directory = scratchDirectory(onTestFinished);
  if (replies) writeFiles(directory, { "replies.jsonl": replies.join("\n") });
  const recorded = recording("gemini", name);
  const lines = [recorded.stdout.trimEnd(), ...(await geminiDriver.epilogue({ directory }))];
  return replay(geminiDriver, { ...recorded, stdout: lines.join("\n") }).report;
}

test.each(["shell", "acp-mcp"])(
  "a last reply that was cut is an output limit that keeps all else (%s)",
  async (name) => {
    const { text, usage, conversation } = await reportOf(name, undefined);
    const report = await reportOf(name, [reply("STOP"), reply("MAX_TOKENS"), aside("STOP")]);
    expect(report).toMatchObject({ outcome: "output-limit", stopReason: "MAX_TOKENS", text, usage, conversation });
  },
);

test.each([
  ["an earlier reply was cut", "shell", [reply("MAX_TOKENS"), reply("STOP")], "ok"],
  ["a side question was cut", "shell", [reply("STOP"), aside("MAX_TOKENS")], "ok"],
  ["the recording is torn", "shell", [reply("STOP"), reply("MAX_TOKENS").slice(0, -5)], "ok"],
  ["nothing was recorded", "shell", undefined, "ok"],
  ["the request after a cut reply failed", "http-429", [reply("MAX_TOKENS")], "rate-limit"],
  ["thinking used up the whole reply", "empty", [reply("MAX_TOKENS")], "output-limit"],
])("when %s", async (_, name, replies, outcome) => {
  expect((await reportOf(name, replies)).outcome).toBe(outcome);
});
