import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGES, ROOT } from "./workspace.js";

const namesProgram = (line: string) => !/^\s*(\/\*\*|\*|\/\/)/.test(line) && /[`"'>( ]dogged [a-z$-]/.test(line);

test("no help or hint spells out the program's name, which a fork sets once", () => {
  const files = PACKAGES.flatMap(({ folder }) =>
    readdirSync(join(ROOT, folder, "src"), { recursive: true }).map((name) => join(folder, "src", name)),
  );
  const spelt = files
    .filter((file) => /\.(tsx?|html)$/.test(file))
    .flatMap((file) => readFileSync(join(ROOT, file), "utf8").split("\n").filter(namesProgram));
  expect(spelt).toEqual([]);
  expect([files.length > 500, namesProgram('  hint: "dogged list",')]).toEqual([true, true]);
});
