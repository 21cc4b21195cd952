import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { commandsInHelp } from "./cli-help.js";
import { PACKAGES, ROOT } from "./workspace.js";

const RELEASED = join(ROOT, "tooling/repo-tests/fixtures/released-api.json");

/** The values and types that a declaration file exports. */
function exportsOf(file: string): string[] {
  const text = readFileSync(file, "utf8");
  const all = (pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found);
  return [
    ...all(/^export (?:declare )?(?:abstract )?(?:const|function|class|interface|type) (\w+)/gm),
    ...all(/^export (default) /gm),
    ...all(/^export (?:type )?\{([^}]*)\}/gm).flatMap((names) => names.match(/\w+(?=\s*(?:,|$))/g) ?? []),
    ...all(/^export (?:type )?\* from "(.*)\.js"/gm).flatMap((from) => exportsOf(join(dirname(file), `${from}.d.ts`))),
  ];
}

async function present(): Promise<Record<string, string[]>> {
  const libraries = PACKAGES.filter(({ folder }) => folder.startsWith("packages/")).flatMap(({ folder, manifest }) =>
    Object.entries<{ types?: string }>(manifest.exports).map(([entry, { types }]) => [
      join(manifest.name, entry),
      types ? exportsOf(join(ROOT, folder, types)) : [],
    ]),
  );
  const commands = [...(await commandsInHelp())].map(([name, { flags }]) => [`dogged ${name}`, flags]);
  return Object.fromEntries([...libraries, ...commands]);
}

const flat = (api: Record<string, string[]>) =>
  new Set(Object.entries(api).flatMap(([owner, names]) => [owner, ...names.map((name) => `${owner}: ${name}`)]));

test("no export, command or flag that was released has gone, and new ones are on record", async () => {
  const now = await present();
  const released = JSON.parse(readFileSync(RELEASED, "utf8"));
  const [has, had] = [flat(now), flat(released)];
  expect(
    [...had].filter((item) => !has.has(item)),
    "These were released, and must stay",
  ).toEqual([]);
  if (process.env.RECORD_API) {
    const sorted = Object.keys(now)
      .sort()
      .map((owner) => [owner, [...new Set(now[owner])].sort()]);
    writeFileSync(RELEASED, `${JSON.stringify(Object.fromEntries(sorted), null, 1)}\n`);
  } else
    expect(
      [...has].filter((item) => !had.has(item)),
      "Record these with RECORD_API=1 npm test",
    ).toEqual([]);
});
