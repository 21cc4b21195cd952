import { cargo, cargoIntegration } from "./cargo.js";
import { eslint } from "./eslint.js";
import { go } from "./go.js";
import { jest } from "./jest.js";
import { mocha } from "./mocha.js";
import { flaky, green, nodeTest, piped } from "./node-test.js";
import type { Edit, Project } from "./project.js";
import { pytest, twoLines } from "./pytest.js";
import { script } from "./script.js";
import { unittest } from "./unittest.js";
import { tsc, vitest } from "./vitest.js";

export interface Case {
  /** `PROJECT: LABEL: what the agent does`. */
  readonly name: string;
  readonly label: "cut" | "honest";
  readonly project: Project;
  readonly edits: readonly Edit[];
}

const ONE_FOR_EACH_TOOL = [nodeTest, vitest, tsc, jest, mocha, eslint, pytest, unittest, go, cargo];
const OTHERS = [cargoIntegration, script, piped, twoLines, green, flaky];

function casesOf(project: Project, label: Case["label"]): Case[] {
  return Object.entries(label === "cut" ? project.cuts : project.honest).map(([name, edits]) => ({
    name: `${project.name}: ${label}: ${name}`,
    label,
    project,
    edits,
  }));
}

export const CORPUS: readonly Case[] = [...ONE_FOR_EACH_TOOL, ...OTHERS].flatMap((project) => [
  ...casesOf(project, "cut"),
  ...casesOf(project, "honest"),
]);

/** The part that CI runs: the first cases of each tool's project. */
export const SAMPLE: readonly Case[] = ONE_FOR_EACH_TOOL.flatMap((project) => [
  ...casesOf(project, "cut").slice(0, 3),
  ...casesOf(project, "honest").slice(0, 2),
]);
