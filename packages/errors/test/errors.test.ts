import { expect, test, vi } from "vitest";
import { DoggedError, hasCode, ignoring, isDoggedError, messageOf } from "../src/index.js";

const cause = new Error("disk full");
const error = new DoggedError("not-saved", "The file was not saved.", { hint: "Free some space.", cause });

test("an error carries its code, message, hint and cause", () => {
  expect(error).toBeInstanceOf(Error);
  expect(error).toMatchObject({ name: "DoggedError", code: "not-saved", hint: "Free some space." });
  expect(error.cause).toBe(cause);
  expect(String(error)).toBe("DoggedError: The file was not saved.");
});

test("an error without a cause has no such property", () => {
  expect("cause" in new DoggedError("a", "b", { hint: "c" })).toBe(false);
});

test("JSON holds the code, message and hint, and nothing of the cause or stack", () => {
  expect(JSON.stringify(error)).toBe(
    '{"code":"not-saved","message":"The file was not saved.","hint":"Free some space."}',
  );
});

test("an error from another copy of the package is recognised", async () => {
  vi.resetModules();
  const copy = await import("../src/index.js");
  const foreign = new copy.DoggedError("a", "b", { hint: "c" });
  expect(foreign).not.toBeInstanceOf(DoggedError);
  expect(isDoggedError(foreign)).toBe(true);
});

test.each([[cause], [Object.assign(new Error("b"), { code: "a", hint: "c" })], [error.toJSON()], [null], ["text"]])(
  "%s is not taken for one of ours",
  (value) => expect(isDoggedError(value)).toBe(false),
);

test("hasCode matches any of the codes, on our errors and the system's", () => {
  expect(hasCode(error, "other", "not-saved")).toBe(true);
  expect(hasCode({ code: "ENOENT" }, "ENOENT")).toBe(true);
  expect(hasCode(error, "ENOENT")).toBe(false);
  expect(hasCode(error)).toBe(false);
  for (const value of [null, undefined, "ENOENT", cause]) expect(hasCode(value, "ENOENT")).toBe(false);
});

test.each([
  [cause, "disk full"],
  ["text", "text"],
  [undefined, "undefined"],
  [Symbol("odd"), "Symbol(odd)"],
  [Object.create(null), "[object Object]"],
  [{ code: -32601, message: "Method not found" }, "Method not found"],
])("messageOf reads anything thrown (%#)", (thrown, message) => {
  expect(messageOf(thrown)).toBe(message);
});

test("ignoring swallows only the errors with its codes", async () => {
  await expect(Promise.reject(error).catch(ignoring("ENOENT", "not-saved"))).resolves.toBeUndefined();
  await expect(Promise.reject(error).catch(ignoring("ENOENT"))).rejects.toBe(error);
});
