import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { committed, KINDS } from "./runs.js";

const unmatched = (stderr: string) => [...stderr.matchAll(/(\S+), which matches no file/g)].map(([, found]) => found);

describe.concurrent.each(KINDS)("the patterns of a $kind", ({ args }) => {
  test("protect and allow each choice in braces, and names that hold braces or brackets", async ({
    onTestFinished,
  }) => {
    const kept = ["src/a.ts", "src/b.tsx", "app/[id]/(x)/p.tsx", "{{name}}/a", "{x,y}.md", "out/a.env", "far/c.md"];
    const changed = ["src/c.js", "src/free.ts", "app/i/x/p.tsx"];
    const files = Object.fromEntries([...kept, ...changed].map((path) => [path, "old\n"]));
    const p = committed(onTestFinished, { ...files, ".gitignore": "out\n" });
    symlinkSync("far", join(p.root, "near"));
    const protect = ["src/*.{ts,tsx}", "app/[id]/(x)", "{{name}}/*", "{x,y}.md", "{out,near}/*.{env,md}"];
    const agent = [...kept, ...changed].map((path) => `echo new > '${path}'`).join("; ");
    const { code } = await p.run(args(p, { agent: `${agent}; rm near`, protect, allowEdit: ["src/{free,other}.ts"] }));
    expect([code, p.read("near/c.md")]).toEqual([0, "old\n"]);
    expect(Object.keys(files).filter((path) => p.read(path) === "old\n")).toEqual(kept);
  });

  test("are warned of once if they match nothing, wherever they were given", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, {
      ".dogged/config.yaml": "protect: [sepc.md, spec.md, both.md]\n",
      ".gitignore": "*.env\nnode_modules\n",
      "a.env": "",
      "node_modules/x/a.tx": "",
    });
    const protect = ["both.md", "**/*.tx", "**/*.tx", "*.env", "docs/*.{md,rst}", "!nothing", "node_modules/x"];
    const { code, stderr } = await p.run(args(p, { agent: "echo new > code.txt", protect }));
    expect([code, unmatched(stderr).sort()]).toEqual([0, ["**/*.tx", "both.md", "sepc.md"]]);
  });
});
