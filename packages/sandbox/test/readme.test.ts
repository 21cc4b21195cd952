import { runReadmeExample } from "@dogged/testkit";
import { expect, it } from "vitest";

it("prints what the README says", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
