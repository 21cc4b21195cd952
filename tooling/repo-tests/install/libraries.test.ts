import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { PACKAGES, ROOT } from "../test/workspace.js";
import { npmInstall, pack, pnpm, run } from "./outside.js";

const PUBLISHED = PACKAGES.filter(({ manifest }) => !manifest.private);
const LIBRARIES = PUBLISHED.filter(({ folder }) => folder.startsWith("packages/"));
const HOST_PLUGINS = ["@dogged/mcp", "@dogged/opencode", "@dogged/pi"];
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
  const plugins = Object.fromEntries(HOST_PLUGINS.map((name) => [name, overrides[name]]));
  writeFiles(base, { "users/host/package.json": JSON.stringify({ name: "host", dependencies: plugins }) });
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

describe("in a host, from its tarball", () => {
  const host = join(base, "users", "host");
  const evaluate = (code: string) => run(host, process.execPath, ["--input-type=module", "-e", code]);

  test("@dogged/mcp answers a client", async () => {
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    const env = { PATH: process.env.PATH, HOME: host, DOGGED_HOME: join(host, "state") };
    const server = spawn(join(host, "node_modules/.bin/dogged-mcp"), { cwd: host, env, stdio: ["pipe", "pipe", 2] });
    onTestFinished(() => void server.kill());
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
    const { value } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const { version } = PACKAGES.find(({ name }) => name === "mcp")?.manifest ?? {};
    expect(JSON.parse(value).result.serverInfo).toEqual({ name: "dogged", version });
  });

  test.for(["server", "tui"])("@dogged/opencode has its %s plugin", async (entry) => {
    const code = `import plugin from "@dogged/opencode/${entry}"; console.log(typeof plugin.${entry});`;
    expect(await evaluate(code)).toBe("function\n");
  });

  test("@dogged/pi has the extension that its manifest names", async () => {
    const { pi } = JSON.parse(readFileSync(join(host, "node_modules/@dogged/pi/package.json"), "utf8"));
    const code = `import extension from "./node_modules/@dogged/pi/${pi.extensions[0]}"; console.log(typeof extension);`;
    expect(await evaluate(code)).toBe("function\n");
  });
});

test.for(PUBLISHED)("the tarball of $manifest.name is fit to publish", async ({ manifest }) => {
  const tarball = tarballs[manifest.name] ?? "";
  const files = (await run(base, "tar", ["-tzf", tarball]))
    .trim()
    .replaceAll(/^package\//gm, "")
    .split("\n");
  expect(files).toEqual(expect.arrayContaining(["LICENSE", "README.md"]));
  expect(files.filter((file) => /^(src|test|node_modules|\.)/.test(file))).toEqual([]);
  const packed = await run(base, "tar", ["-xzOf", tarball, "package/package.json"]);
  expect(packed).not.toMatch(/"(workspace|catalog):/);
  expect(JSON.parse(packed)).toMatchObject({
    description: expect.stringMatching(/\w/),
    license: "MIT",
    engines: { node: ">=20.19" },
    publishConfig: { access: "public" },
  });
});

test.for(["@dogged/cli", ...HOST_PLUGINS])("%s has the licences of the packages that it bundles", async (name) => {
  const notices = await run(base, "tar", ["-xzOf", tarballs[name] ?? "", "package/dist/THIRD-PARTY-NOTICES.txt"]);
  expect(notices).toMatch(/^zod [\d.]+ \(MIT\)\n\nMIT License\n\nCopyright/m);
  expect(/^preact /m.test(notices)).toBe(name === "@dogged/cli");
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
