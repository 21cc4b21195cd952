import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { filesIn, PACKAGES, ROOT } from "./workspace.js";

export const DOCUMENTS = [
  "README.md",
  ...filesIn(join(ROOT, "docs"), /\.md$/).map((file) => relative(ROOT, file)),
  ...PACKAGES.map(({ folder }) => `${folder}/README.md`),
];

export const textOf = (page: string) => (existsSync(join(ROOT, page)) ? readFileSync(join(ROOT, page), "utf8") : "");

export const blocksIn = (page: string, language: string) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter(([, name]) => name === language)
    .map(([, , code]) => code);
