import { expect, it } from "vitest";
import { runReadmeExample } from "../src/index.js";

it("prints what the README promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
