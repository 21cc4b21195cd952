import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, hashJson } from "../src/index.js";

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, item]) => [key, reversed(item)]),
  );
}

test("keys are sorted by code unit, numeric ones too", () => {
  const value = { b: [-0, 1e21], 10: null, 9: new Date(0), "\uffff": 1, "😀": 2, B: undefined };
  expect(canonicalJson(value)).toBe('{"10":null,"9":"1970-01-01T00:00:00.000Z","b":[0,1e+21],"😀":2,"\uffff":1}');
  expect(canonicalJson(JSON.parse('{"__proto__":1}'))).toBe('{"__proto__":1}');
  expect(hashJson({})).toBe("44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a");
});

test("the text keeps the value and ignores the order of keys", () => {
  const property = fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
    expect(JSON.parse(canonicalJson(value))).toEqual(JSON.parse(JSON.stringify(value)));
    expect(hashJson(reversed(value))).toBe(hashJson(value));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an object may appear twice", () => {
  const shared = { a: 1 };
  expect(canonicalJson([shared, shared])).toBe('[{"a":1},{"a":1}]');
});

const cycle = [];
cycle.push(cycle);

test.each(
  [
    ["NaN", Number.NaN],
    ["Infinity", Infinity],
    ["undefined", undefined],
    ["a bigint", 1n],
    ["a function", () => 1],
    ["of type Map", new Map()],
    ["of type Uint8Array", new Uint8Array(1)],
    ["a circular reference", cycle],
    ["nested more than 1000 deep", JSON.parse("[".repeat(2000) + "]".repeat(2000))],
  ].map(([what, value]) => ({ what, value })),
)("a value that is $what is refused by its path", ({ what, value }) => {
  expect(() => canonicalJson({ list: [value] })).toThrow(new RegExp(`"list\\.0.*" is ${what}`));
});
