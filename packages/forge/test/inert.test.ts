import fc from "fast-check";
import { expect, test } from "vitest";
import { inertMarkdown, inertText } from "../src/index.js";

const shown = (text) => text.replaceAll("\u200b", "¦");

test.each([
  "@¦octocat and @¦acme/owners",
  "Fixes #¦1, closes acme/shop#¦22 and acme/shop!¦3",
  "resolves GH¦-1 and gh¦\\-2",
  "\\@¦octocat, @¦**octocat**, \\#¦1 and #¦*1*",
  "Fixes https://github.com/acme/shop/issues/¦1 and http://h/a/b/pulls/¦2 or /pull/¦%33",
  "`fixes #¦1`",
  "Tidy [¦skip ci] [¦CI skip]\n\nskip-checks¦: true",
])("%j is broken at each mark", (expected) => {
  const text = expected.replaceAll("¦", "");
  expect([shown(inertText(text)), shown(inertMarkdown(text))]).toEqual([expected, expected]);
});

test.each([
  "&¦commat;octocat &¦#x40;octocat &¦num;1",
  "!¦[a]¦(https://h/a.png) !¦[b][c] [¦[d.png]]",
  '<¦img src="x"> <¦!-- hidden --> <¦/details> <¦?php',
  '[//]¦: # (hidden) [here]¦(https://h "hidden")',
  "- ¦```mermaid\n> 1. ¦~~~",
])("%j is broken in Markdown only", (expected) => {
  const text = expected.replaceAll("¦", "");
  expect([inertText(text), shown(inertMarkdown(text))]).toEqual([text, expected]);
});

test("ordinary writing stays as it is", () => {
  const text =
    "## Done!\n\n- **a** < b && `c[0]` <= 1 in C#\n- [x] see https://example.com/a?b=1&c=2\n\n```sh\n# 2 @ once\n```";
  expect(inertMarkdown(text)).toBe(text);
});

test.each([
  ["```js\nopen", "```js\nopen\n```"],
  ["````\n```\n~~~~", "````\n```\n~~~~\n````"],
  ["- a\n  ```\n  b\n  ```\r\nc", "- a\n```\n  b\n```\nc"],
  ["```mermaid\na\n```", "```\n¦mermaid\na\n```"],
  ["~~~ words that hide\n~~~", "~~~\n¦words that hide\n~~~"],
])("the code block %j is closed and shows all its words", (text, expected) => {
  expect(shown(inertMarkdown(text))).toBe(expected);
});

test("a character that is dropped cannot join a mention or a tag together", () => {
  expect(shown(inertMarkdown("@\x1b[0moctocat #\x001 <\u{e0041}img>"))).toBe("@¦octocat #¦1 <¦img>");
});

test("no mix of marks leaves live syntax or loses a character, and a second pass changes nothing", () => {
  const parts = [..."@#!&<>[]()\\;:/-1a \n", "GH", "issues", "&#64;"];
  const texts = fc.array(fc.constantFrom(...parts), { maxLength: 30 }).map((list) => list.join(""));
  const property = fc.property(texts, (text) => {
    const inert = inertMarkdown(text);
    expect(inert).not.toMatch(/@\w|[#!]\d|GH-\d|issues\/\d|&#|&\w{1,32};|<[\w/!]|!\[|\][(:]/);
    expect(inert.replaceAll("\u200b", "")).toBe(text);
    expect(inertMarkdown(inert)).toBe(inert);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
