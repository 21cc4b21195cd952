import { rmSync } from "node:fs";
import { join } from "node:path";
import { openDogged } from "@dogged/sdk";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { foldRuns, groupRuns, NO_RUNS } from "../src/page/model/runs.js";
import { served } from "./served.js";

/** Another project of the same user, with a run `r` that waits for an approval. */
async function addProject({ base, env }, folder: string) {
  const cwd = join(base, folder);
  writeFiles(cwd, { "flow.json": JSON.stringify({ nodes: { a: { approval: `Go in ${folder}?` } } }) });
  const dogged = await openDogged({ cwd, env });
  await dogged.run({ file: "flow.json", id: "r" });
  return dogged;
}

test("all projects are listed, also one that comes later, and a call goes to the project of its key", async () => {
  const it = await served(onTestFinished, undefined, true);
  await it.dogged.run({ file: "flow.json", id: "r" });
  rmSync((await addProject(it, "gone")).cwd, { recursive: true });
  const stream = it.stream("runs");
  let runs = NO_RUNS;
  const readUntil = async (count: number) => {
    const isLoaded = () => [...runs.projects.values()].every((project) => project.isLoaded);
    do runs = foldRuns(runs, [(await stream.next()).value.data]);
    while (runs.byId.size < count || !isLoaded());
  };
  await readUntil(1);
  const other = await addProject(it, "other/repo");
  await readUntil(2);
  await stream.return();
  const named = (name: RegExp) => [...runs.projects.values()].find((project) => name.test(project.name));
  expect(named(/^gone$/).error.code).toBe("missing-directory");
  const { key } = named(/^other\/repo$/);
  expect(groupRuns(runs, "").needy.map(({ asks }) => asks)).toEqual(["Go in other/repo?", "Go?"]);
  expect(groupRuns(runs, "other/").needy).toMatchObject([{ project: key }]);
  expect(groupRuns(runs, "", key).needy).toMatchObject([{ project: key }]);

  for (const wrong of [other.cwd, other.runtime.host.project.directory, `../projects/${key}`, ""]) {
    const answer = await it.call(`cancel?project=${encodeURIComponent(wrong)}`, { id: "r" });
    expect(answer).toMatchObject({ status: 404, code: "unknown-project" });
  }
  expect((await it.call(`cancel?project=${key}`, { id: "r" })).value.status).toBe("cancelled");
  expect((await other.status({ id: "r" })).status).toBe("cancelled");
  expect((await it.dogged.status({ id: "r" })).status).toBe("awaiting-approval");
});

test("a dashboard of one project serves no other, even by its right key", async () => {
  const it = await served(onTestFinished);
  const key = (await addProject(it, "other")).runtime.host.project.directory.split("/").at(-1);
  expect((await it.call(`cancel?project=${key}`, { id: "r" })).code).toBe("unknown-project");
  const { value } = await it.stream(`run?id=r&project=${key}`).next();
  expect(value).toMatchObject({ event: "failure", data: { code: "unknown-project" } });
});

test("a browser that opens an old address gets a page that says what to do", async () => {
  const it = await served(onTestFinished);
  const { status, headers, content } = await it.ask("/an-earlier-token/", { accept: "text/html,*/*" });
  expect([status, headers["content-type"]]).toEqual([401, "text/html; charset=utf-8"]);
  expect(content).toMatch(/<h1>This address is out of date.*\n<p>Open the address that <code>dogged ui<\/code>/);
  expect(content).not.toContain(it.root);
});
