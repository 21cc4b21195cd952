import { expect, test } from "vitest";
import { commandDriver } from "../../src/index.js";
import { run } from "./run.js";

test("the prompt arrives on stdin after the system prompt, and stdin is closed", async () => {
  const result = await run(commandDriver, "cat", { systemPrompt: "Be brief.", prompt: "$(exit 3) é\n" });
  expect(result).toMatchObject({ outcome: "ok", text: "Be brief.\n\n$(exit 3) é" });
});

test("the command runs in the workspace, and is told the model and its access", async () => {
  const command = 'pwd -P; echo "$PWD $DOGGED_MODEL $DOGGED_ACCESS"';
  const { text, cwd } = await run(commandDriver, command, { model: "m2", access: "read-only" });
  expect(text).toBe(`${cwd}\n${cwd} m2 read-only`);
});

test("arguments stay words", async () => {
  const { text } = await run(commandDriver, "printf '[%s]'\n", { args: ["a b", "$HOME; exit 1"] });
  expect(text).toBe("[a b][$HOME; exit 1]");
});

test.each([
  ["no-such-agent", true],
  ["/dev/null", true],
  ["echo Done; exit 1", undefined],
  ["echo Done; kill -9 $$", undefined],
])("%s fails, and has no answer", async (command, permanent) => {
  const result = await run(commandDriver, command);
  expect([result.outcome, result.text, result.permanent]).toEqual(["crashed", "", permanent]);
});

test.each([
  ["adds a line", async () => ["And more."], "Done.\nAnd more.", undefined],
  ["throws", () => Promise.reject(new Error("no file")), "Done.", "no file"],
  ["gives no list", async () => "more", "Done.", "it did not give a list of lines"],
])("the turn is kept when a driver's epilogue %s", async (_, epilogue, text, problem) => {
  const { events, ...result } = await run({ ...commandDriver, epilogue }, "echo Done.");
  expect(result).toMatchObject({ outcome: "ok", text });
  const notice = events.find(({ type }) => type === "notice");
  expect(notice?.text).toBe(problem && `The epilogue of the driver command failed: ${problem}`);
});
