import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { readShell, shellWord } from "../src/index.js";

const shape = (text) => readShell(text).flatMap(({ words, operator }) => [words, ...(operator ? [operator] : [])]);

it.for([
  ["a x && b || c | d; e & f", [["a", "x"], "&&", ["b"], "||", ["c"], "|", ["d"], ";", ["e"], "&", ["f"]]],
  ["set -e\n\n# a | b\na &&\n  b \\\n x\n", [["set", "-e"], "\n", ["a"], "&&", ["b", "x"], "\n"]],
  ['a 2>&1 >"my log" x &>y |& b <z', [["a", "x"], "|", ["b"]]],
  [`a '&& b' "c | d" e\\;f g#h ""`, [["a", "&& b", "c | d", "e;f", "g#h", ""]]],
  ["(a) || b", [[], "(", ["a"], ")", [], "||", ["b"]]],
  ["cat <<EOF | a\nb; c\nEOF\nd", [["cat"], "|", ["a"], "\n", ["d"]]],
  ["", []],
])("reads the words and operators of %j", ([text, expected]) => {
  expect(shape(text)).toEqual(expected);
});

it("gives the substitutions that double quotes hold, and none from single quotes", () => {
  expect(readShell(`a "x$(b c)" '$(d)' >"$(e)"`)[0].substitutions).toEqual(["b c", "e"]);
});

it.for(["plain/a.js", "it's", 'a b; $(c) `d` "e" \\ #f', ""])("writes %j as one word", (text) => {
  const command = `printf %s ${shellWord(text)}`;
  expect([readShell(command)[0].words[2], execFileSync("sh", ["-c", command], { encoding: "utf8" })]).toEqual([
    text,
    text,
  ]);
});
