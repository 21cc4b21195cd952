import { expect, it } from "vitest";
import { z } from "zod";
import { parseWritten } from "../src/index.js";

const schema = z.strictObject({
  count: z.int().positive().optional(),
  name: z.string().optional(),
  retry: z.union([z.int(), z.object({ times: z.int(), wait: z.boolean() })]).optional(),
  costs: z.preprocess((value) => [value].flat(), z.array(z.number())).optional(),
});

it("reads a number or a boolean in quotes, at any depth, and leaves text and its input alone", () => {
  const written = Object.freeze({ count: " 30", name: "007", retry: { times: "2", wait: "No" }, costs: "1.5" });
  expect(parseWritten(schema, written).data).toEqual({
    count: 30,
    name: "007",
    retry: { times: 2, wait: false },
    costs: [1.5],
  });
  expect(written.retry.times).toBe("2");
});

it.each(["", "0", "2.5", "1,000", "0x10", "two", "true"])("still refuses the count %j", (count) => {
  expect(parseWritten(schema, { count }).error?.issues[0]?.path).toEqual(["count"]);
});
