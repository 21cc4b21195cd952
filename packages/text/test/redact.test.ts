import { describe, expect, it } from "vitest";
import { createRedactor, redactJson } from "../src/index.js";

const filler = (length) => "a1B2".repeat(length).slice(0, length);
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;
const env = {
  MY_SERVICE_TOKEN: "plain-looking-value",
  PGPASSWORD: 'p@ss "word" $&',
  AWS_SECRET_ACCESS_KEY: `/${filler(39)}`,
  TOKENIZERS_PARALLELISM: "false",
  MAX_OUTPUT_TOKENS: "10000000",
  SSH_AUTH_SOCK: "/tmp/agent.123",
  GOOGLE_APPLICATION_CREDENTIALS: "/home/me/key.json",
  GIT_AUTHOR_NAME: "Some Author",
  GIT_CONFIG_KEY_0: "safe.directory",
  PWD: "/home/me/project",
  SHORT_TOKEN: "test",
};
const redact = createRedactor(env);

describe("createRedactor", () => {
  it.each([
    `sk-ant-api03-${filler(40)}`,
    `sk-${filler(48)}`,
    `ghp_${filler(36)}`,
    `github_pat_${filler(60)}`,
    `xoxb-${filler(30)}`,
    `AKIA${filler(16).toUpperCase()}`,
    `AIza${filler(35)}`,
    `eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`,
    `${pem("BEGIN")}\nProc-Type: 4\n${filler(64)}\nabc=\n${pem("END")}`,
    `${pem("BEGIN")}\n${filler(64)}\n${filler(64)}`,
    env.MY_SERVICE_TOKEN,
    env.PGPASSWORD,
    encodeURIComponent(env.PGPASSWORD),
    JSON.stringify(env.PGPASSWORD).slice(1, -1),
    env.AWS_SECRET_ACCESS_KEY,
  ])("masks secret %#, also after a colour code or an escaped newline", (secret) => {
    for (const before of ["key ", "\x1b[31m", "line\\n"]) {
      expect(redact(`${before}${secret} end`)).toBe(`${before}[redacted] end`);
    }
  });

  it.each([
    ["postgres://me:p@ss@db/app", "postgres://me:[redacted]@db/app"],
    ["Authorization: Bearer abcdefgh.ijk", "Authorization: Bearer [redacted]"],
    ['export OTHER_API_KEY="never-seen-before" A=1', 'export OTHER_API_KEY="[redacted]" A=1'],
    [`X_TOKEN=${filler(900)}\n`, "X_TOKEN=[redacted]\n"],
    [`/v1?q=something&access_token=${filler(12)}&b=2`, "/v1?q=something&access_token=[redacted]&b=2"],
    [`{"apiKey": "${filler(20)}"}`, '{"apiKey": "[redacted]"}'],
  ])("masks the secret part of case %#, once", (text, masked) => {
    expect(redact(text)).toBe(masked);
    expect(redact(masked)).toBe(masked);
  });

  it.each([
    "TOKENIZERS_PARALLELISM=false MAX_OUTPUT_TOKENS=10000000 API_TOKEN=$OTHER_TOKEN",
    "SSH_AUTH_SOCK=/tmp/agent.123 /home/me/key.json /home/me/project/src TLS_KEY=/etc/tls/server.key",
    "Some Author ran a test in safe.directory",
    "task-list-with-a-very-long-name sk-learn-is-a-library-for-models",
    'parse(token=nextToken); const password = readPassword(); { "password": "must-not-be-empty" }',
    "http://localhost:3000/@scope/name git@example.com:a/b.git ssh://git@example.com",
    `commit ${"0123abcd".repeat(5)} checks for ${pem("BEGIN")} in files`,
  ])("leaves ordinary text alone: %s", (text) => expect(redact(text)).toBe(text));

  // At this size, a quadratic pattern would outlast the test's time limit.
  it.each(["a", "eyJ", "sk-", "://a:", "a_token=", "TOKEN=/", pem("BEGIN"), 'key: "', "\\neyJ"])(
    "gets through two megabytes of %j",
    (unit) => expect(redact(`${unit.repeat(2e6 / unit.length)} end`)).toMatch(/ end$/),
  );
});

it("masks a JSON value without changing its shape or the original", () => {
  const value = {
    list: [`a ${env.MY_SERVICE_TOKEN}`, 1, null],
    env: { NEW_TOKEN: "never-seen" },
    key: "step-1/turn-2",
  };
  expect(redactJson(value, redact)).toEqual({
    list: ["a [redacted]", 1, null],
    env: { NEW_TOKEN: "[redacted]" },
    key: "step-1/turn-2",
  });
  expect(value.env.NEW_TOKEN).toBe("never-seen");
});

it("masks a key that holds a secret, and gives a date as JSON does", () => {
  const masked = redactJson({ "at plain-looking-value": new Date(0) }, redact);
  expect(masked).toEqual({ "at [redacted]": "1970-01-01T00:00:00.000Z" });
});

it.each(["-", "+", " "])("masks a private key whose lines begin with %j, as in a patch", (sign) => {
  const lines = [pem("BEGIN"), filler(64), filler(64), pem("END")].map((line) => sign + line);
  for (const shown of [lines, lines.slice(0, 3)]) expect(createRedactor({})(shown.join("\n"))).not.toContain("a1B2");
});
