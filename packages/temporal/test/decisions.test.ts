import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { batched } from "../src/batched.js";
import { destinationOf } from "../src/connection.js";
import { withoutCredentials } from "../src/git-remote.js";
import { jobRef, refPrefixOf, workflowIdOf } from "../src/names.js";
import { asBytes, masking, relocateWork, relocation } from "../src/worker/rewrite.js";

describe("names", () => {
  const steps = [
    "a",
    "A",
    "a/1",
    "a~merge",
    "a b",
    "..",
    "x.lock",
    "日本",
    "-",
    "x".repeat(500),
    `${"x".repeat(500)}y`,
  ];
  const calls = steps.map((step) => ({ run: "run+child.0123", step, attempt: 1, call: "agent" }));

  test("differ between steps, and fit Temporal's stores", () => {
    expect(new Set(calls.map(workflowIdOf)).size).toBe(steps.length);
    expect(new Set(calls.map((call) => refPrefixOf(call).toLowerCase())).size).toBe(steps.length);
    expect(Math.max(...calls.map((call) => Buffer.byteLength(workflowIdOf(call))))).toBeLessThan(256);
  });

  test("are refs that git accepts", () => {
    for (const ref of calls.map((call) => jobRef(refPrefixOf(call), "0".repeat(40)))) {
      expect(execFileSync("git", ["check-ref-format", "--normalize", ref], { encoding: "utf8" })).toBe(`${ref}\n`);
    }
  });
});

test.each([
  ["https://user:p@ss@example.com/a@b.git", "https://example.com/a@b.git"],
  ["https://token@example.com/a.git", "https://example.com/a.git"],
  ["ssh://git:secret@example.com/a.git", "ssh://git@example.com/a.git"],
  ["ssh://git@example.com:22/a.git", "ssh://git@example.com:22/a.git"],
  ["git@example.com:a.git", "git@example.com:a.git"],
])("%s is shown as %s", (url, shown) => expect(withoutCredentials(url)).toBe(shown));

describe("the server's settings", () => {
  const env = { TEMPORAL_CONFIG_FILE: "/nonexistent/temporal.toml", TEMPORAL_ADDRESS: "example.invalid:1" };

  test("follow Temporal's variables, where an API key turns TLS on", () => {
    expect(destinationOf({ ...env, TEMPORAL_NAMESPACE: "team", TEMPORAL_API_KEY: "key" })).toMatchObject({
      ...{ address: "example.invalid:1", namespace: "team" },
      options: { apiKey: "key", tls: true },
    });
  });

  test("are refused if a certificate cannot be read", () => {
    expect(() => destinationOf({ ...env, TEMPORAL_TLS_CLIENT_CERT_PATH: "/nonexistent/client.pem" })).toThrow(
      expect.objectContaining({ code: "invalid-config" }),
    );
  });
});

describe("relocation", () => {
  const move = relocation([
    ["/a (1)", "/w/$&"],
    ["/a (1)/state", "/w/notes"],
  ]);

  test("moves a folder and what is in it, by the deepest match", () => {
    expect(move("In /a (1). See /a (1)/x and '/a (1)/state/y'")).toBe("In /w/$&. See /w/$&/x and '/w/notes/y'");
  });

  test("leaves other paths that merely contain it", () => {
    const others = "/a (1)-old /a (1).bak /b/a (1)";
    expect(move(others)).toBe(others);
  });

  test("never edits shell text", () => {
    const call = { command: "ls '/a (1)'", cwd: "/a (1)/x", env: { AT: "/a (1)" }, timeoutMs: 1 };
    expect(relocateWork({ kind: "command", call }, move).call).toEqual({
      ...call,
      cwd: "/w/$&/x",
      env: { AT: "/w/$&" },
    });
  });
});

test("a worker's secrets are masked in raw output, and nothing else is changed", () => {
  const mask = masking({ API_TOKEN: "sécret-value", EDITOR: "some-editor" }, asBytes);
  expect(mask(`\xff${asBytes("sécret-value some-editor é")}`)).toBe(`\xff[redacted] some-editor ${asBytes("é")}`);
});

describe("a batch", () => {
  async function outcomes(blamesItem: boolean) {
    const batches: string[] = [];
    const perform = async (items: string[]) => {
      batches.push(items.join(""));
      if (items.includes("!")) throw new Error("refused");
    };
    const settled = await Promise.allSettled(
      [..."ab!cd"].map(batched(perform, { most: 3, blamesItem: () => blamesItem })),
    );
    return [batches, settled.map(({ status }) => status[0]).join("")];
  }

  test("fails only the item at fault", async () => {
    expect(await outcomes(true)).toEqual([["a", "b!c", "b", "!", "c", "d"], "ffrff"]);
  });

  test("fails as a whole in an outage", async () => {
    expect(await outcomes(false)).toEqual([["a", "b!c", "d"], "frrrf"]);
  });
});
