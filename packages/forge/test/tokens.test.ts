import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "@dogged/testkit";
import { expect, test } from "vitest";
import { gitea, github } from "../src/index.js";

const at = (url) => ({ url, repository: "acme/shop" });

test("GitHub's token is GH_TOKEN, then GITHUB_TOKEN, then what gh has for that host", async ({ onTestFinished }) => {
  const PATH = scratchDirectory(onTestFinished);
  const find = (env, url = "https://github.com") => github.findToken(at(url), { PATH, ...env });
  expect(await find({})).toBeUndefined();
  const script = '#!/bin/sh\n[ "$*" = "auth token --hostname github.com" ] && echo from-gh\n';
  writeFileSync(join(PATH, "gh"), script, { mode: 0o755 });
  expect(await find({ GH_TOKEN: "a", GITHUB_TOKEN: "b", GH_ENTERPRISE_TOKEN: "c" })).toBe("a");
  expect(await find({ GH_TOKEN: " ", GITHUB_TOKEN: "b\n" })).toBe("b");
  expect(await find({ GH_TOKEN: "a", GH_ENTERPRISE_TOKEN: "c" }, "https://git.test")).toBe("c");
  expect(await find({})).toBe("from-gh");
  expect(await find({}, "https://git.test")).toBeUndefined();
});

test("Gitea takes its own token, and never GitHub's", async () => {
  expect(await gitea.findToken(at("https://codeberg.org"), { GITEA_TOKEN: "a", FORGEJO_TOKEN: "b" })).toBe("a");
  expect(await gitea.findToken(at("https://codeberg.org"), { GITHUB_TOKEN: "a" })).toBeUndefined();
});
