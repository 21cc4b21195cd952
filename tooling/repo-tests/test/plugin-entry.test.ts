import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { ROOT } from "./workspace.js";

const DECLARATION = /(\*\/\n)?^export (?:declare )?(?:abstract )?(?:const|function|class|interface|type) (\w+)/gm;
const RE_EXPORT = /^export (?:type )?(?:\*|\{([^}]*)\}) from "([^"]+)"/gm;

/** Each name that a declaration file exports, and whether it has a doc comment where it is declared. */
function documented(file: string): Map<string, boolean> {
  const text = readFileSync(file, "utf8");
  const names = new Map([...text.matchAll(DECLARATION)].map(([, comment, name]) => [name, comment !== undefined]));
  for (const [, listed, from] of text.matchAll(RE_EXPORT)) {
    const source = documented(
      from.startsWith(".")
        ? join(dirname(file), from.replace(/js$/, "d.ts"))
        : join(ROOT, from.replace("@dogged", "packages"), "dist/index.d.ts"),
    );
    const chosen = listed
      ? [...listed.matchAll(/(\w+)(?: as (\w+))?\s*(?:,|$)/g)]
      : [...source.keys()].map((name) => ["", name]);
    for (const [, name, alias = name] of chosen) names.set(alias, source.get(name) ?? false);
  }
  return names;
}

const lacking = (names: Map<string, boolean>) => [...names.keys()].filter((name) => !names.get(name));

test("every name of @dogged/core/plugin has a doc comment", () => {
  const names = documented(join(ROOT, "packages/core/dist/plugin.d.ts"));
  expect([...names.keys()]).toEqual(expect.arrayContaining(["Plugin", "RunKind", "runAgentTask", "DoggedError"]));
  expect(lacking(names)).toEqual([]);
});

test("a name without one is found behind any re-export", ({ onTestFinished }) => {
  const folder = scratchDirectory(onTestFinished);
  writeFiles(folder, {
    "entry.d.ts": 'export { type Told, bare as renamed } from "./a.js";\nexport type * from "./b.js";\n',
    "a.d.ts": "/** Told. */\nexport interface Told {}\nexport declare const bare: 1;\nexport type Hidden = 1;\n",
    "b.d.ts": "export type Starred = 1;\n",
  });
  expect(lacking(documented(join(folder, "entry.d.ts")))).toEqual(["renamed", "Starred"]);
});
