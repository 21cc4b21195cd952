import { rmSync } from "node:fs";
import { join } from "node:path";
import { runPaths } from "@dogged/core";
import { writeFiles } from "@dogged/testkit";
import { previewRerun, startRerun } from "../../src/index.js";
import { project } from "../project.js";

/** Shell: counts this start. */
const COUNT = 'echo "$DOGGED_STEP" >> "$OUT/starts"';
export const counted = (command) => `${COUNT}; ${command}`;

/** An agent that keeps its prompt, and then does what `$OUT/NODE.sh` says, or else answers with its node's name. */
export const AGENT = counted(
  'cat > "$OUT/$DOGGED_STEP.prompt"; if [ -e "$OUT/$DOGGED_STEP.sh" ]; then . "$OUT/$DOGGED_STEP.sh"; else echo "$DOGGED_STEP"; fi',
);

/** Plan, implement, verify and review, where verify fails until `src/a.txt` says "good". */
export const DAILY = {
  nodes: {
    plan: { prompt: "Plan", role: "planner", reads: ["docs/**"] },
    implement: { needs: ["plan"], prompt: "Do {{ nodes.plan.output }}", writes: ["src/**"] },
    verify: { needs: ["implement"], run: counted("echo checking; grep -q good src/a.txt"), reads: ["src/**"] },
    review: { needs: ["verify"], prompt: "Review", role: "reviewer", review: "code" },
  },
};

/** A project whose first run is `r`, with the means to rerun it. */
export async function family(files = {}, options = {}) {
  const it = await project(files, options);
  const { runtime } = it;
  let counts = 0;
  const scripts = (byNode) =>
    writeFiles(it.out, Object.fromEntries(Object.entries(byNode).map(([node, text]) => [`${node}.sh`, text])));
  return {
    ...it,
    scripts,
    run: (flow, request) => it.run(flow, { agentCmd: AGENT, ...request }),
    write: (more) => writeFiles(it.root, more),
    remove: (path) => rmSync(join(it.root, path), { recursive: true }),
    plan: (options, parent = "last") => previewRerun(runtime, { parent, options }),
    rerun: async (options, request) => (await startRerun(runtime, { parent: "last", options, ...request })).done,
    /** The nodes that have started since this was last asked. */
    started() {
      const all = (it.readOut("starts") ?? "").split("\n").filter(Boolean);
      const fresh = all.slice(counts);
      counts = all.length;
      return fresh;
    },
    prompt: (node) => it.readOut(`${node}.prompt`),
    paths: (id) => runPaths(runtime.host.project, id),
    ids: async () => (await runtime.list()).runs.map(({ id }) => id).sort(),
  };
}

/** A project in which `DAILY` has failed at verify. */
export async function failedDaily(extra = {}, files = {}) {
  const it = await family({ "docs/task.md": "task", "src/a.txt": "old", "README.md": "", ...files });
  it.scripts({ implement: "echo bad > src/a.txt; echo new > src/b.txt; echo done", review: "echo 'VERDICT: approve'" });
  await it.run({ ...DAILY, ...extra });
  it.started();
  return it;
}
