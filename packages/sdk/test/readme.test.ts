import { runReadmeExample } from "@dogged/testkit";
import { expect, test } from "vitest";

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
