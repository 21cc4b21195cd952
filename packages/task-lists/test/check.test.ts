import { expect, test } from "vitest";
import { checkTasks } from "../src/index.js";

test("tasks from no file are refused without a line", () => {
  const tasks = [
    { id: "#1", needs: ["#2"] },
    { id: "#2", needs: ["#1"] },
  ];
  expect(() => checkTasks(tasks, "issues")).toThrow(/^issues: .*#1 -> #2 -> #1/);
});
