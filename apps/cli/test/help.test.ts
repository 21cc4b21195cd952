import { describe, expect, test } from "vitest";
import { project } from "./harness.js";

/** The first word of each row under a heading. */
const rowsUnder = (heading: string, page: string) =>
  page
    .split("\n\n")
    .find((block) => block.startsWith(`${heading}:\n`))
    ?.match(/(?<=^ {2})\S+/gm);

const headingsOf = (page: string) => page.match(/^[A-Z][\w ]+(?=:$)/gm);

describe.concurrent("help", () => {
  test("begins with the few commands that most people need", async ({ onTestFinished }) => {
    const { stdout } = await project(onTestFinished).run(["--help"]);
    expect(headingsOf(stdout)?.[0]).toBe("Start here");
    expect(rowsUnder("Start here", stdout)?.slice(0, 4)).toEqual(["demo", "init", "goal", "backlog"]);
    expect(rowsUnder("Start here", stdout)?.length).toBeLessThan(9);
    expect(rowsUnder("Steer a run", stdout)?.[0]).toBe("send");
  });

  test.for([
    ["goal", "--check"],
    ["backlog", "--check"],
    ["run", "--arg"],
    ["audit", "--check"],
  ])("of %s has a few flags, then examples, then each other flag once", async ([name, first], { onTestFinished }) => {
    const { stdout } = await project(onTestFinished).run([name, "--help"]);
    const headings = headingsOf(stdout)?.filter((heading) => heading !== "Arguments");
    expect(headings?.slice(0, 2)).toEqual(["Most used", "Examples"]);
    expect(rowsUnder("Most used", stdout)?.[0]).toBe(first);
    expect(rowsUnder("Most used", stdout)?.length).toBeLessThan(9);
    const flags = stdout.match(/(?<=^ {2})-\S+/gm) ?? [];
    expect(flags).toEqual([...new Set(flags)]);
  });
});
