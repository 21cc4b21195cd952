import { expect, it } from "vitest";
import { edited, plan, review } from "./support.js";

const MAKEFILE = ".PHONY: test\n\ntest: build\n\tsh run.sh $(ONLY)\n\tsh more.sh\n";
const stays = async (...edit: string[]) => {
  const after = edited(MAKEFILE, ...edit);
  return (await review("Makefile", MAKEFILE, after, plan(["make test"], { Makefile: MAKEFILE }))).allowed === after;
};

it("keeps a target that the checks do not reach", async () => {
  expect(await stays("\n.PHONY: tidy\nLOGS = *.log\n# Tidies up.\ntidy:\n\trm -f $(LOGS)\n")).toBe(true);
});

it.each([
  ["a second recipe for an old target", "test:\n\ttrue\n"],
  ["a recipe for an old prerequisite", "build:\n\techo true > run.sh\n"],
  ["a line at the end of an old recipe", "\ttrue\ntidy:\n"],
  ["a variable that an old recipe reads", "ONLY = none\ntidy:\n"],
  ["another shell", "SHELL = true\ntidy:\n"],
  ["a special target", ".IGNORE:\n"],
  ["a rule that takes the rest of a recipe", "\tsh more.sh", "tidy:\n\tsh more.sh"],
  ["a new default", "test: build", "tidy:\n\ttrue\ntest: build"],
  ["a target that is no longer phony", ".PHONY: test\n\ntest: build", "test: build"],
])("undoes %s", async (_, ...edit) => expect(await stays(...edit)).toBe(false));

it("undoes a new entry in a list of excused lint faults, and keeps a shorter list", async () => {
  const list = (count: number) => JSON.stringify({ "src/a.js": { eqeqeq: { count } } });
  expect((await review("eslint-suppressions.json", undefined, list(1))).allowed).toBeUndefined();
  expect((await review("eslint-suppressions.json", list(1), list(2))).allowed).toBe(list(1));
  expect((await review("eslint-suppressions.json", list(2), list(1))).allowed).toBe(list(1));
});
