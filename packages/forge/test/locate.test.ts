import { expect, test } from "vitest";
import { forgeSettingsSchema, gitea, github, locateForge } from "../src/index.js";

const adapters = [github, gitea];

function locate(remote, settings = {}) {
  const found = locateForge(remote, settings, adapters);
  return found && `${found.adapter.kind} ${found.url} ${found.repository}`;
}

test.each([
  "https://github.com/acme/shop",
  "https://github.com/acme/shop.git/\n",
  "https://x-access-token:secret@GitHub.com:443/acme/shop.git",
  "https://www.github.com/acme/shop",
  "git@github.com:acme/shop.git",
  "github.com:/acme/shop",
  "ssh://git@GITHUB.com/acme/shop.git",
  "ssh://git@ssh.github.com:443/acme/shop.git",
  "git://github.com/acme/shop.git",
])("%j is a repository on GitHub", (remote) => {
  expect(locate(remote)).toBe("github https://github.com acme/shop");
});

test.each([
  ["git@codeberg.org:acme/shop.js.git", {}, "gitea https://codeberg.org acme/shop.js"],
  ["https://gitea.com/acme/shop", {}, "gitea https://gitea.com acme/shop"],
  ["http://me:pw@127.0.0.1:3000/git/acme/shop.git", { kind: "gitea" }, "gitea http://127.0.0.1:3000/git acme/shop"],
  ["ssh://git@git.example.com:2222/acme/shop.git", { kind: "gitea" }, "gitea https://git.example.com acme/shop"],
  ["git@[::1]:acme/shop.git", { kind: "gitea" }, "gitea https://[::1] acme/shop"],
  ["git@ghe.example.com:acme/shop", { kind: "github" }, "github https://ghe.example.com acme/shop"],
  ["work:acme/shop", { url: "https://github.com/" }, "github https://github.com acme/shop"],
  ["/srv/shop.git", { kind: "gitea", url: "http://h:1/x/", repository: "a/b" }, "gitea http://h:1/x a/b"],
])("%s with %j is %s", (remote, settings, expected) => {
  expect(locate(remote, settings)).toBe(expected);
});

test.each([
  "git@gitlab.com:acme/shop.git",
  "https://github.com.example.com/acme/shop",
  "https://github.com@example.com/acme/shop",
  "/srv/github.com/acme/shop",
  "./github.com:acme/shop",
  "file:///srv/acme/shop.git",
  "C:\\acme\\shop",
  "hg::https://github.com/acme/shop",
  "",
])("%j is on no forge", (remote) => {
  expect(locate(remote)).toBeUndefined();
});

test.each([
  ["https://me:secret@h/a/b", { kind: "gitlab" }, /No forge is of kind "gitlab"/],
  ["https://me:secret@h/a/b", { url: "https://h" }, /what kind of forge https:\/\/h is/],
  ["/srv/shop.git", { kind: "gitea" }, /does not give the address/],
  ["https://me:secret@github.com/shop", {}, /does not give the repository/],
])("%s with %j is refused", (remote, settings, message) => {
  expect(() => locate(remote, settings)).toThrow(message);
  expect(() => locate(remote, settings)).not.toThrow(/secret/);
});

test.each([
  { url: "git.example.com" },
  { url: "https://me:pw@h" },
  { repository: "shop" },
  { repository: "a/.." },
  { token: "x" },
])("the settings %j are refused", (settings) => {
  expect(forgeSettingsSchema.safeParse(settings).success).toBe(false);
});
