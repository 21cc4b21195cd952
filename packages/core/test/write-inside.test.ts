import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { writeInside } from "../src/store/write-inside.js";

it("a write below a shared folder follows no link that was left there", async ({ onTestFinished }) => {
  const root = scratchDirectory(onTestFinished);
  const at = (path: string) => join(root, path);
  writeFiles(root, { "shared/keep": "", "outside/file": "mine" });
  symlinkSync(at("outside/file"), at("shared/answer"));
  symlinkSync(at("outside"), at("shared/tasks"));
  await writeInside(at("shared"), at("shared/answer"), "new");
  await expect(writeInside(at("shared"), at("shared/tasks/a/answer"), "new")).rejects.toMatchObject({
    code: "unexpected-link",
  });
  const texts = ["shared/answer", "outside/file"].map((path) => readFileSync(at(path), "utf8"));
  expect([texts, readdirSync(at("outside"))]).toEqual([["new", "mine"], ["file"]]);
});
