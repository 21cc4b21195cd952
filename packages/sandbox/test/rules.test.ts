import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { IN_GIT_CONFIG, IN_NPMRC } from "../src/keys.js";
import { listeningPorts, loopbackPorts, registries, withLoopbackNames } from "../src/network.js";
import { refusalIn } from "../src/refusals.js";
import { joinSettings } from "../src/settings.js";
import { secretVariables } from "../src/variables.js";

describe("a variable", () => {
  it.each([
    ["GITEA_TOKEN", "abcd"],
    ["DB_PASSWORD", "x"],
    ["SSH_PRIVATE", "anything"],
    ["AWS_ACCESS_KEY_ID", "anything"],
    ["SSH_AUTH_SOCK", "/run/user/1/agent"],
    ["REDIS", "redis://me:password@cache/0"],
    ["SOMETHING", `ghp_${"a".repeat(36)}`],
  ])("%s is withheld, unless it is named", (name, value) => {
    expect(secretVariables({ [name]: value })).toEqual([name]);
    for (const allowed of [name, `${name.slice(0, 3)}*`])
      expect(secretVariables({ [name]: value }, [allowed])).toEqual([]);
  });

  it("that holds no secret is passed on", () => {
    const env = {
      PATH: "/bin",
      SKIP_AUTH: "true",
      TOKEN_FILE: "/x",
      DATABASE_URL: "postgres://db/app",
      GIT_AUTHOR_NAME: "Test",
    };
    expect(secretVariables(env)).toEqual([]);
  });
});

describe("the network", () => {
  it("has the mirrors that the user has set up", ({ onTestFinished }) => {
    const home = scratchDirectory(onTestFinished);
    writeFiles(home, { ".npmrc": "fund=false\r\n@own:registry = https://npm.example.com/own/\r\n" });
    const hosts = registries(
      { GOPROXY: "https://go.example.com,direct", PIP_INDEX_URL: "http://pip.example.com:81/simple" },
      home,
    );
    expect(hosts.filter((host) => host.includes("example"))).toEqual([
      "go.example.com:443",
      "pip.example.com:81",
      "npm.example.com:443",
    ]);
  });

  it("forwards the named ports of the loopback, and all open ones for a name without a port", () => {
    const table = [
      "0100007F:1F90 00000000:0000 0A",
      "00000000:0016 00000000:0000 0A",
      "0100007F:2000 0100007F:1F90 01",
      "0500000A:2001 00000000:0000 0A",
    ];
    const listening = () => listeningPorts(table.map((row, at) => `   ${at}: ${row} 00000000:00000000`).join("\n"));
    expect(loopbackPorts(["example.com:5000", "localhost:5432", "127.0.0.1:3128"], listening)).toEqual([5432]);
    expect(loopbackPorts(["127.0.0.1"], listening)).toEqual([8080]);
    expect(withLoopbackNames(["127.0.0.1:5432"])).toEqual(["localhost:5432", "127.0.0.1:5432", "[::1]:5432"]);
  });
});

it.each([
  [IN_GIT_CONFIG, "url = https://me:secret@example.com/a.git", ["me:secret"]],
  [IN_GIT_CONFIG, `[url "https://${"t".repeat(40)}@example.com/"]`, ["t".repeat(40)]],
  [IN_GIT_CONFIG, "\textraheader = AUTHORIZATION: basic c2VjcmV0\r\n", ["AUTHORIZATION: basic c2VjcmV0"]],
  [IN_GIT_CONFIG, "[github]\n\ttoken = secret\n", ["secret"]],
  [IN_GIT_CONFIG, "url = git@example.com:a.git\nurl = https://me@example.com:8080/a.git\nemail = me@example.com", []],
  [IN_NPMRC, "fund=false\n//example.com/:_authToken=secret\r\n", ["//example.com/:_authToken=secret"]],
])("finds the tokens in a file of settings: %#", (pattern, text, tokens) => {
  expect([...text.matchAll(new RegExp(pattern, "g"))].map(([, token]) => token)).toEqual(tokens);
});

describe("a refusal", () => {
  const job = {
    guards: [{ path: "/work/.git/config", isFolder: false }],
    state: "/state/sandbox",
    workspace: "/work",
    unremarkable: ["/me/.agent"],
  };

  it.each([
    ["deny network-outbound example.com:443 (host is not on the allow list)", 'allowDomains: ["example.com"]'],
    ["deny openat /me/my notes/a.txt", 'allowWrite: ["/me/my notes"]'],
    ["deny mkdir /no-such-folder/cache", 'allowWrite: ["/no-such-folder/cache"]'],
    ["deny rename /work/.git/config", 'allowWrite: [".git/config"]'],
  ])("%s names its setting", (line, setting) => {
    expect(refusalIn(line, job)?.setting).toBe(`sandbox: { ${setting} }`);
  });

  it("of Dogged's state, or of a read-only agent's workspace, has none", () => {
    expect(refusalIn("deny openat /work/a", job)).toEqual({ what: "a write to /work/a", setting: undefined });
    expect(refusalIn("deny openat /state/slots/1", job)).toEqual({
      what: "a write to /state/slots/1",
      setting: undefined,
    });
  });

  it.each(["openat /dev/shm/x", "mkdir /", "openat /me/.agent/lock", "openat /usr/lib/__pycache__/a.pyc"])(
    "is not made of %s",
    (line) => {
      expect(refusalIn(`deny ${line}`, job)).toBeUndefined();
    },
  );
});

it("a worker's settings add to the run's", () => {
  expect(joinSettings({ denyRead: ["a"] }, { denyRead: ["b", "a"] }).denyRead).toEqual(["a", "b"]);
});
