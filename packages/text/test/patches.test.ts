import { execFileSync, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it, onTestFinished } from "vitest";
import { createRedactor, MASK } from "../src/index.js";

const SECRET = "correct-horse-battery";
const redact = createRedactor({}, { deploy_token: SECRET });

function patchOf(content: string) {
  const cwd = scratchDirectory(onTestFinished);
  writeFiles(cwd, { file: content });
  return spawnSync("git", ["diff", "--no-index", "--binary", "/dev/null", "file"], { cwd, encoding: "utf8" }).stdout;
}

it("masks a binary hunk that holds a secret or is cut short, and no other", () => {
  const padding = execFileSync("git", ["--help"], { encoding: "utf8" });
  expect(redact(patchOf(`\0${padding}${SECRET}`))).toMatch(/\nliteral \d+\n\[redacted\]\n\nliteral 0\n/);
  const harmless = patchOf(`\0${padding}`);
  expect(redact(harmless)).toBe(harmless);
  expect(redact(harmless.slice(0, 400))).toMatch(/\nliteral \d+\n\[redacted\]$/);
});

it.each(["", "+", "-", " ", "+    "])("masks the end of a private key whose lines begin with %j", (sign) => {
  const key = generateKeyPairSync("ec", { namedCurve: "P-384" }).privateKey.export({ type: "pkcs8", format: "pem" });
  const end = String(key).trim().split("\n").slice(2);
  expect(redact(`@@ -3 +3 @@\n${end.map((line) => sign + line).join("\n")}`)).toBe(`@@ -3 +3 @@\n${MASK}`);
});
