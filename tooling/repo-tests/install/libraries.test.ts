import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { PACKAGES, ROOT } from "../test/workspace.js";
import { npmInstall, pack, pnpm, run } from "./outside.js";

const PUBLISHED = PACKAGES.filter(({ manifest }) => !manifest.private);
const LIBRARIES = PUBLISHED.filter(({ folder }) => folder.startsWith("packages/"));
const base = realpathSync(mkdtempSync(join(tmpdir(), "dogged-install-")));
let tarballs: Record<string, string> = {};

function exampleOf(folder: string) {
  const readme = readFileSync(join(ROOT, folder, "README.md"), "utf8");
  const [, code = "", promised] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readme) ?? [];
  const imported = [...code.matchAll(/^import .*?"((?:@[^/"]+\/)?[^/":]+)(?:\/[^"]*)?";$/gms)].map(
    ([, name]) => name ?? "",
  );
  return { code, promised, imported };
}

// One project for each library. Nothing is hoisted, so a library sees only what it declares.
beforeAll(async () => {
  tarballs = await pack(
    PUBLISHED.map(({ folder }) => folder),
    base,
  );
  const overrides = Object.fromEntries(Object.entries(tarballs).map(([name, path]) => [name, `file:${path}`]));
  const settings = { packages: ["users/*"], hoist: false, ignoreScripts: true, overrides };
  writeFiles(base, { "package.json": "{}", "pnpm-workspace.yaml": JSON.stringify(settings) });
  for (const { name, folder, manifest } of LIBRARIES) {
    const { code, imported } = exampleOf(folder);
    const dependencies = Object.fromEntries([manifest.name, ...imported].map((name) => [name, overrides[name] ?? "*"]));
    const compilerOptions = { module: "nodenext", strict: true, noEmit: true, types: ["node"], lib: ["es2023"] };
    writeFiles(join(base, "users", name), {
      "package.json": JSON.stringify({
        name: `user-of-${name}`,
        type: "module",
        dependencies: { ...dependencies, "@types/node": "^20.19.0" },
      }),
      "tsconfig.json": JSON.stringify({ compilerOptions, files: ["types.ts"] }),
      "types.ts": `export * from "${manifest.name}";\n`,
      "example.js": code,
    });
  }
  await pnpm(base, "install", "--prefer-offline", "--no-frozen-lockfile");
});

afterAll(() => rmSync(base, { recursive: true, force: true }));

describe.concurrent.each(LIBRARIES)("$manifest.name, from its tarball", ({ name, folder }) => {
  const user = join(base, "users", name);

  test("runs its README's example", async () => {
    const cwd = join(user, "empty");
    mkdirSync(cwd);
    const env = { HOME: user, DOGGED_HOME: join(user, "state") };
    expect(await run(cwd, process.execPath, [join(user, "example.js")], env)).toBe(exampleOf(folder).promised);
  });

  test("has types that resolve", async () => {
    expect(await run(user, join(ROOT, "tooling/repo-tests/node_modules/.bin/tsc"), [])).toBe("");
  });
});

test.for(PUBLISHED)("publint finds nothing in $manifest.name", async ({ manifest }) => {
  const tarball = new Uint8Array(readFileSync(tarballs[manifest.name] ?? "")).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
});

test("@dogged/goal-loop installs at most 40 packages, and has an entry for its machine", async () => {
  const needed = new Set(["@dogged/goal-loop"]);
  for (const name of needed) {
    const { dependencies = {} } = PACKAGES.find(({ manifest }) => manifest.name === name)?.manifest ?? {};
    for (const dependency of Object.keys(dependencies)) if (dependency in tarballs) needed.add(dependency);
  }
  // Outside `base`, whose workspace npm must not see.
  const user = scratchDirectory(onTestFinished);
  writeFiles(user, { "package.json": "{}" });
  await npmInstall(user, ...[...needed].map((name) => tarballs[name] ?? name));
  const { packages } = JSON.parse(readFileSync(join(user, "package-lock.json"), "utf8"));
  const installed = Object.keys(packages).filter(Boolean);
  expect(installed).toContain("node_modules/zod");
  expect(installed.length, installed.join("\n")).toBeLessThanOrEqual(40);
  const probe = 'import("@dogged/goal-loop/machine").then(({ transition }) => console.log(typeof transition))';
  expect(await run(user, process.execPath, ["-e", probe])).toBe("function\n");
});
