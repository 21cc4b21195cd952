import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  clip,
  clipTail,
  escapeRegExp,
  firstLine,
  formatDuration,
  oneLine,
  parseDuration,
  plainText,
  readTextFile,
  suggest,
} from "../src/index.js";

describe("clipping", () => {
  it("marks the cut", () => {
    expect([clip("abcdef", 4), clipTail("abcdef", 4), clip("abcd", 4)]).toEqual(["abc…", "…def", "abcd"]);
  });

  it("stays within the limit and never splits a surrogate pair", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "😀", "𠀀") });
    const property = fc.property(text, fc.nat(12), (value, max) => {
      for (const cut of [clip(value, max), clipTail(value, max)]) {
        expect(cut.length).toBeLessThanOrEqual(max);
        expect(Buffer.from(cut).toString()).toBe(cut);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

it("oneLine joins the lines of a text, and firstLine takes the first that is not blank", () => {
  const text = "\n  one\ttwo\n three \n";
  expect([oneLine(text), oneLine(text, 9)]).toEqual(["one two three", "one two …"]);
  expect([firstLine(text), firstLine(text, 4)]).toEqual(["one\ttwo", "one…"]);
});

it("escapeRegExp makes a pattern that matches the text itself", () => {
  const text = "a.b*(c|d)[e]{1}^$+?\\";
  expect(`x${text}x`.match(escapeRegExp(text))?.[0]).toBe(text);
});

describe("plainText", () => {
  it.each([
    ["\x1b[1;31mred\x1b[0m\tx\n", "red\tx\n"],
    ["\x1b]0;title\x07a\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\", "alink"],
    ["\x1b]never closed\nnext", "never closed\nnext"],
    ["a\r\nb\rc\0\b\x7f\x9b2J\x1b(B", "a\nb\nc"],
    ["\u202eevil é 👩‍💻", "evil é 👩‍💻"],
  ])("turns %j into %j", (text, plain) => expect(plainText(text)).toBe(plain));

  it("leaves no control character behind", () => {
    const text = fc.string({ unit: fc.constantFrom(..."\x1b[]\x07\\m;1a\r\n\x9b\x9d") });
    fc.assert(
      fc.property(text, (value) => !/\p{Cc}/u.test(plainText(value).replaceAll("\n", ""))),
      { seed: 1 },
    );
  });
});

describe("durations", () => {
  it("reads each unit, and several together", () => {
    const texts = ["500ms", "90s", "5m", "2h", "1d", "1h30m", "1h 30m", "1.5H", "0s"];
    expect(texts.map(parseDuration)).toEqual([500, 9e4, 3e5, 72e5, 864e5, 54e5, 54e5, 54e5, 0]);
  });

  it.each(["", "90", "-5m", "5x", "m", "5m5m", "30m1h", "1e3s", "999999999999999d"])("refuses %j", (text) =>
    expect(parseDuration(text)).toBeUndefined(),
  );

  it("writes the two largest units", () => {
    const times = [0, 450, 1500, 2000, 12_900, 90_000, 3_601_000, 54e5, 9e7];
    expect(times.map(formatDuration).join(" ")).toBe("0s 450ms 1.5s 2s 12s 1m30s 1h 1h30m 1d1h");
  });
});

it("suggests only what is close", () => {
  const known = ["status", "resume", "reviewer", "implementer", "maxTurns", "pi"];
  const typed = ["stauts", "resme", "REVIEWER", "impl", "max_turns", "ip", "banana", "x", ""];
  expect(typed.map((word) => suggest(word, known) ?? "-").join(" ")).toBe(
    "status resume reviewer implementer maxTurns pi - - -",
  );
});

describe("readTextFile", () => {
  const text = "name: é 😀\nnext\n";
  const utf16 = (value) => Buffer.from(value, "utf16le");
  const read = (content) => {
    const directory = scratchDirectory(onTestFinished);
    writeFiles(directory, { file: content });
    return readTextFile(join(directory, "file"), { maxBytes: 100 });
  };

  it.each([
    ["a byte order mark", `\ufeff${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["CR", text.replaceAll("\n", "\r")],
    ["UTF-16LE", utf16(`\ufeff${text}`)],
    ["UTF-16BE", utf16(`\ufeff${text}`).swap16()],
    ["UTF-16 and no mark", utf16(text)],
  ])("reads a file with %s", async (_, content) => expect(await read(content)).toBe(text));

  it.each([
    [Buffer.from("a\ncafé", "latin1"), "not-text", /line 2.*Windows-1252/],
    ["abc\0def", "not-text", /binary/],
    ["x".repeat(101), "file-too-large", /101 bytes; the limit is 100/],
  ])("names the cause of refusal %#", async (content, code, message) => {
    await expect(read(content)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it("refuses what is not a file, without waiting on a pipe", async () => {
    const directory = scratchDirectory(onTestFinished);
    execFileSync("mkfifo", [join(directory, "pipe")]);
    const codeOf = (name) => readTextFile(join(directory, name), { maxBytes: 9 }).catch((error) => error.code);
    expect(await Promise.all([".", "pipe", "gone"].map(codeOf))).toEqual([
      "not-a-file",
      "not-a-file",
      "file-not-found",
    ]);
  });
});
