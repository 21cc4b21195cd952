import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandsInHelp } from "./cli-help.js";
import { blocksIn, DOCUMENTS, textOf } from "./documents.js";
import { PACKAGES, ROOT } from "./workspace.js";

const prose = (page: string) => textOf(page).replace(/^```.*?^```/gms, "");

const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(DOCUMENTS)("%s exists, and its links lead somewhere", (page) => {
  expect(textOf(page)).not.toBe("");
  const links = [
    ...prose(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
  ];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor && !anchorsOf(target.endsWith(".md") ? target : join(target, "README.md")).includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

// npm shows a README alone: with no repository URL to resolve it against, even a link to a file beside it breaks.
describe.each(PACKAGES.filter(({ manifest }) => !manifest.private))("the README of $manifest.name", (found) => {
  const page = `${found.folder}/README.md`;
  const { name } = found.manifest;

  test("has no link that breaks on npm, and no address for Dogged, which has none", () => {
    const text = prose(page).replace(/`[^`\n]*`/g, "");
    expect(text.match(/\]\((?!#|https:)[^)]*\)|^\[[^\]]+\]: (?!https:).*/gm) ?? []).toEqual([]);
    expect(textOf(page).match(/https?:\/\/[^\s)]*dogged[^\s)]*/gi) ?? []).toEqual([]);
  });

  test("names only pages of the manual that exist", () => {
    const named = prose(page).match(/(?<=`)docs\/[\w/-]+\.md(?=`)/g) ?? [];
    expect(named.filter((path) => !DOCUMENTS.includes(path))).toEqual([]);
  });

  test("says how to install it, with all that its first example imports", () => {
    // OpenCode installs a plugin that its settings name.
    const lines = [...blocksIn(page, "sh"), ...blocksIn(page, "jsonc")].join("").match(/^.*(install |"plugin").*/gm);
    const installed = lines?.join(" ").split(/[\s":]+/) ?? [];
    const imported = blocksIn(page, "js")[0]?.match(/(?<= from ")(?!node:)(@[\w-]+\/)?[\w-]+/g) ?? [];
    expect([name, ...imported].filter((each) => !installed.includes(each))).toEqual([]);
  });
});

test("the README names every page of the manual", () => {
  expect(DOCUMENTS.filter((page) => page.startsWith("docs/") && !textOf("README.md").includes(`(${page})`))).toEqual(
    [],
  );
});

test("every command has examples and is in the manual, and every command line that either shows exists", async () => {
  const commands = await commandsInHelp();
  const undocumented = [...commands].filter(
    ([name, { examples }]) => !examples || !new RegExp(`\`${name}[ \`]`).test(textOf("docs/cli.md")),
  );
  expect(undocumented.map(([name]) => name)).toEqual([]);

  const shown = [
    ...DOCUMENTS.flatMap((page) => [...blocksIn(page, "sh"), ...(prose(page).match(/`dogged [^`]*/g) ?? [])]),
    ...[...commands.values()].map(({ examples }) => examples),
  ];
  const lines = shown.flatMap((text) => [
    ...text
      .replace(/"[^"\n]*"|'[^'\n]*'/g, "")
      // What a schedule stores is a command line of its own.
      .replace(/(dogged schedule add .*?) -- (?=[a-z])/g, "$1\ndogged ")
      .matchAll(/(?<![\w./-])dogged (?:-C \S+ )?([a-z][\w-]*)([^|&#)\n]*)/g),
  ]);
  // The page on plugins defines this command, and the test of its example runs it.
  commands.set("greet", { flags: ["--first-name"], examples: "" });
  const wrong = lines.filter(([, name, rest]) => {
    const flags = commands.get(name)?.flags;
    return !flags || rest.match(/(?<= )--?[a-z][\w-]*/gi)?.some((flag) => !flags.includes(flag));
  });
  expect(lines.length).toBeGreaterThan(100);
  expect(wrong.map(([line]) => line)).toEqual([]);
});
