import { expect, it } from "vitest";
import { checkAnswer } from "../../src/executor/structured.js";

const schema = Object.freeze({ type: "object", properties: { n: { type: "integer" } }, required: ["n"] });
const fence = (text, language = "json") => `\`\`\`${language}\n${text}\n\`\`\``;

it.each([
  '\ufeff {"n": 1}\n',
  `Done.\r\n${fence('{"n": 1}').replaceAll("\n", "\r\n")}\r\nAnything else?`,
  `${fence("if (a) { b }", "js")}\nFirst ${'{"n": 0}'}, but:\n${fence('{"n": 1}', "")}\n${fence("npm test", "")}`,
  'See [1] and [the docs], use {curly, and so: {"n": 1, "s": "} \\" ]"} [2].',
  'The file had {"n": 0, "other": "a longer value"}.\n{\n  "n": 1\n}',
])("finds the JSON in %j", async (answer) => {
  expect(await checkAnswer(answer, schema)).toMatchObject({ ok: true, value: { n: 1 } });
});

it.each([
  ["Sorry.", /no JSON/],
  ['{"items": [{"n": 1}, {"n', /not valid JSON/],
  ['{"wrapped": {"n": 1},}', /not valid JSON/],
  [`${fence('{"n": 1}')}\nCorrection:\n${fence('{"n": "x"}')}`, /\/n: .*integer/],
  ["{}", /required property "n"/],
  ["[".repeat(1e5) + "]".repeat(1e5), /too deeply/],
  ["{a ".repeat(1e5), /no JSON/],
])("lets nothing else stand in for wrong answer %#", async (answer, problem) => {
  expect(await checkAnswer(answer, schema)).toEqual({ ok: false, problem: expect.stringMatching(problem) });
});

it("takes scalars, references and keys that every object inherits", async () => {
  expect(await checkAnswer(fence("null"), { type: "null" })).toEqual({ ok: true, value: null });
  const list = { type: "array", items: { $ref: "#/$defs/n" }, $defs: { n: { enum: [{ a: 1 }] } }, uniqueItems: true };
  expect([(await checkAnswer('[{"a":1}]', list)).ok, (await checkAnswer('[{"a":2}]', list)).ok]).toEqual([true, false]);
  expect(await checkAnswer("{}", { required: ["constructor"] })).toMatchObject({ ok: false });
});

it("blames a schema that cannot be used", async () => {
  expect(await checkAnswer("{}", { $ref: "#/nowhere" })).toMatchObject({ ok: false, permanent: true });
});
