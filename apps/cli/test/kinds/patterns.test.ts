import { describe, expect, test } from "vitest";
import { committed, KINDS } from "./runs.js";

const unmatched = (stderr: string) => [...stderr.matchAll(/(\S+), which matches no file/g)].map(([, found]) => found);

describe.concurrent.each(KINDS)("the patterns of a $kind", ({ args }) => {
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
