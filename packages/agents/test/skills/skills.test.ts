import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it, onTestFinished } from "vitest";
import { freezeSkills, skillsPrompt } from "../../src/index.js";

async function freeze(names, files) {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, files);
  return { root, ...(await freezeSkills(names, { projectRoot: join(root, "project"), home: join(root, "home") })) };
}
async function skillOf(manual, others = {}) {
  const files = Object.entries({ "SKILL.md": manual, ...others }).map(([name, content]) => [
    `project/sql/${name}`,
    content,
  ]);
  return (await freeze(["./sql"], Object.fromEntries(files))).skills[0];
}

const MANUAL = `---
name: sql
description: >
  Use when: writing
  queries
---
# SQL

Background that is not a rule.

\`\`\`yaml
- not an item
\`\`\`
1. Name every
   column.
- [ ] Use parameters.
${"\n".repeat(90)}- Far down.
`;

it("puts the name, path, hash and opening checklist in the prompt, and not the manual", async () => {
  const skill = await skillOf(MANUAL);
  expect(skillsPrompt([skill]).split("\n").slice(4)).toEqual([
    "## sql",
    "Use when: writing queries",
    `Manual: ${skill.path}`,
    `Hash: ${skill.hash}`,
    "- Background that is not a rule.",
    "  - Name every column.",
    "  - Use parameters.",
  ]);
});

it.each([
  ["**NEVER:**\n- Push\n**INSTEAD:**\n- Ask", ["**NEVER:**\n  - Push", "**INSTEAD:**\n  - Ask"]],
  ["## Red flags\n### Tests\n- Skip\n## Steps\n1. Run", ["Red flags > Tests\n  - Skip", "Steps\n  - Run"]],
  ["# Things to avoid\n- Skip", ["Things to avoid\n  - Skip"]],
  ["Avoid\n-----\nThey cost time.\n\n- Skip", ["Avoid > They cost time.\n  - Skip"]],
  ["Never:\n\nThey hurt.\n\n- Skip\n\nDo these.\n\n- Run", ["Never: > They hurt.\n  - Skip", "Do these.\n  - Run"]],
  ["- Never\n\t- Skip\n- Run", ["Never\n  - Skip", "Run"]],
  ["1. Test\n\n   Never:\n   - Skip", ["Test\n  - Never:\n    - Skip"]],
  ["<bad>\n- Skip\n</bad>\n- Run", ["bad\n  - Skip", "Run"]],
  ["> Do not:\n> - Skip", ["Do not:\n  - Skip"]],
  ["# Title\n## Mistakes\nSkipping tests.", ["Mistakes\n  - Skipping tests."]],
])("keeps a list with its lead-in: %j", async (manual, checklist) => {
  expect((await skillOf(manual)).checklist).toEqual(checklist);
});

it("keeps both ends of a long lead-in", async () => {
  const { checklist } = await skillOf(`Beware. ${"word ".repeat(100)}So never:\n- Skip`);
  expect(checklist).toEqual([expect.stringMatching(/^Beware\..*….*So never:\n {2}- Skip$/)]);
});

it("takes paragraphs where there is no list", async () => {
  expect((await skillOf("# Title\nBe\nbrief.\n\nBe kind.")).checklist).toEqual(["Be brief.", "Be kind."]);
});

it("keeps a checklist to 10 items of 240 characters, 1,600 in all", async () => {
  expect((await skillOf("- short\n".repeat(30))).checklist).toHaveLength(10);
  const { checklist } = await skillOf(`- ${"x".repeat(500)}\n`.repeat(30));
  expect(checklist.map((item) => item.length)).toEqual(Array(6).fill(240));
});

it("prefers the project's skill to the user's, takes paths, and lists each skill once", async () => {
  const paths = ["project/.claude/skills/a/SKILL.md", "home/.agents/skills/b/SKILL.md", "home/mine/c/SKILL.md"];
  const files = Object.fromEntries([...paths, "home/.dogged/skills/a/SKILL.md"].map((path) => [path, "x"]));
  const { root, skills } = await freeze(["a", "b", "~/mine/c/SKILL.md", ".claude/skills/a"], files);
  expect(skills.map((skill) => skill.path)).toEqual(paths.map((path) => join(root, path)));
});

it("reports a missing skill with the places searched", async () => {
  const { root, skills, missing } = await freeze(["gone"], {});
  expect(skills).toEqual([]);
  expect(missing).toEqual([{ name: "gone", searched: expect.objectContaining({ length: 6 }) }]);
  expect(missing[0].searched[0]).toBe(join(root, "project/.dogged/skills/gone/SKILL.md"));
});

it("hashes the whole folder, wherever it is and however the manual was saved", async () => {
  const script = { "bin/run.sh": "a" };
  const { hash } = await skillOf(MANUAL, script);
  const windows = Buffer.from(`\ufeff${MANUAL.replaceAll("\n", "\r\n")}`, "utf16le");
  expect((await skillOf(windows, { ...script, ".DS_Store": "x" })).hash).toBe(hash);
  expect((await skillOf(MANUAL, { "bin/run.sh": "b" })).hash).not.toBe(hash);
  expect((await skillOf(`${MANUAL}.`, script)).hash).not.toBe(hash);
});

it("refuses a manual that is not text, and a folder past the limit", async () => {
  await expect(skillOf("abc\0")).rejects.toMatchObject({ code: "not-text" });
  const many = Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [index, ""]));
  await expect(skillOf("x", many)).rejects.toMatchObject({ code: "skill-too-large" });
});
