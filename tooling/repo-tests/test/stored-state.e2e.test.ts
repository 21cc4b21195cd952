import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENV, inPlace, PLACE, unpack } from "../stored/state.mjs";
import { DOGGED, filesIn, ROOT } from "./workspace.js";

const FIXTURES = join(ROOT, "tooling/repo-tests/fixtures/stored");

function dogged(project: string, ...args: string[]) {
  const options = { cwd: join(PLACE, project), env: ENV, encoding: "utf8" } as const;
  const { stdout, stderr, status } = spawnSync(process.execPath, [DOGGED, ...args, "--json"], options);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

// Elsewhere /tmp is a link, which gives the projects other paths than the stored ones.
test.runIf(process.platform === "linux").each(readdirSync(FIXTURES))(
  "state stored as %s opens whole, and resumes",
  (name) =>
    inPlace(() => {
      const { lists, answers = [], files } = JSON.parse(readFileSync(join(FIXTURES, name), "utf8"));
      unpack(files);
      const starts = readFileSync(join(ENV.STAGE, "starts"), "utf8");
      for (const { command, answer } of answers) expect(dogged(...command)).toMatchObject(answer);
      for (const project of Object.keys(lists)) {
        expect(dogged(project, "list")).toMatchObject(lists[project]);
        for (const cache of filesIn(ENV.DOGGED_HOME, new RegExp(`/${project}-.*/(checkpoint|view)\\.json(\\.\\w+)?$`)))
          rmSync(cache, { recursive: true });
        expect(dogged(project, "list")).toMatchObject(lists[project]);
        expect(lists[project].slice(0, 2)).toMatchObject([{ status: "interrupted" }, { status: "succeeded" }]);
        expect(JSON.stringify(dogged(project, "logs", "cut", "--children"))).toContain("Done with");
        expect(dogged(project, "resume", "cut")).toMatchObject({ status: "succeeded" });
      }
      expect(readFileSync(join(ENV.STAGE, "starts"), "utf8")).toBe(starts);
      expect(JSON.stringify(dogged("goal", "diff", "done"))).toContain("+done");
      expect(dogged("dag", "status", "first")).toMatchObject({ child: "done" });
      expect(dogged("dag", "rerun", "cut", "--plan")).toMatchObject({ reused: ["plan", "build", "verify"] });
      dogged("goal", "clear", "done");
      expect(dogged("goal", "import", join(PLACE, "done.dogged.gz"))).toMatchObject({
        id: "done",
        status: "succeeded",
      });
    }),
);
