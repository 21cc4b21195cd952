import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { OnFinished } from "@dogged/testkit";
import { COUNT, type Project } from "../harness.js";
import { committed } from "./runs.js";

export const testOf = (name: string, body: string) =>
  `const add = require("../src/add.js");\nrequire("node:test")(${JSON.stringify(name)}, () => { ${body} });\n`;
export const ADDS = testOf("adds", 'require("node:assert").equal(add(2, 3), 5);');
export const [BROKEN, FIXED] = ["-", "+"].map((sign) => `module.exports = (a, b) => a ${sign} b;\n`);
export const FIX = `echo '${FIXED.trim()}' > src/add.js`;
/** Counts its runs in `$STAGE/checks`. */
export const CHECK = 'echo "$PWD" >> "$STAGE/checks"; node --test';

/** A project with one test, which fails. */
export const sums = (onFinished: OnFinished, files: Record<string, string> = {}) =>
  committed(onFinished, { "src/add.js": BROKEN, "src/util.js": "//\n", "test/add.test.js": ADDS, ...files });

/** An agent that keeps its prompts as `$STAGE/prompt-1` and so on, and has its call's number in `$N`. */
export const agent = (work: string) => [
  "--agent-cmd",
  `${COUNT}; N=$(wc -l < "$STAGE/starts" | tr -d ' '); P="$STAGE/prompt-$N-$$"; cat > "$P"; cp "$P" "$STAGE/prompt-$N"
  ${work}\necho "GOAL: complete"`,
];

export function workflow(p: Project, nodes: object, id = "r") {
  writeFileSync(join(p.stage, `${id}.json`), JSON.stringify({ nodes }));
  return ["run", join(p.stage, `${id}.json`), "--id", id];
}

/** `must(result)` throws the error of a failed call. */
export function script(p: Project, body: string, id = "r") {
  const must = "const must = ({ error }) => { if (error) throw new Error(error); };";
  writeFileSync(join(p.stage, `${id}.mjs`), `${must}\nexport default async (ctx) => { ${body} };`);
  return ["run", join(p.stage, `${id}.mjs`), "--id", id];
}

export const goalCall = (options: object) => `must(await ctx.goal(${JSON.stringify(options)}));`;
