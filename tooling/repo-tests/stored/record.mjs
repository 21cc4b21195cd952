// Writes a new fixture with the built CLI: node tooling/repo-tests/stored/record.mjs NAME
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until, writeFiles } from "@dogged/testkit";
import { ENV, inPlace, PLACE, pack } from "./state.mjs";

const DOGGED = fileURLToPath(new URL("../../../apps/cli/dist/dogged.js", import.meta.url));
const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the fixture after its release, such as release-0.1.");

const AGENT = `cat > /dev/null
echo "$DOGGED_RUN_ID $DOGGED_STEP" >> "$STAGE/starts"
case $DOGGED_STEP in turn-2|build|agent-2)
  touch "$STAGE/holding"; while [ -e "$STAGE/hold" ]; do sleep 0.05; done
  echo "$DOGGED_RUN_ID" > work.txt;;
esac
echo "Done with $DOGGED_STEP."; echo "GOAL: complete"
`;

const FILES = {
  "agent.sh": AGENT,
  ".dogged/config.yaml": "agent: sh\nagents:\n  sh: { driver: command, command: . ./agent.sh }\n",
  "flow.yaml": `nodes:
  plan: { prompt: Plan }
  build: { needs: plan, prompt: "Build {{ nodes.plan.output }}", writes: [work.txt] }
  verify: { needs: build, run: test -e fixed, reads: [fixed, work.txt] }
`,
  // Enough steps for their output to be packed.
  "many.yaml": `nodes:
  all:
    each: [${Array.from({ length: 101 }, (_, item) => item)}]
    do: { run: echo packed }
`,
  "tasks.md": "- [ ] T1 Do the work\n",
  "flow.mjs": `export default async function (ctx) {
  ctx.phase("work");
  const luck = ctx.random();
  const answers = [await ctx.agent("Plan"), await ctx.agent("Build"), await ctx.run("cat work.txt")];
  return { luck, answers: answers.map(({ text }) => text) };
}
`,
};

const options = (project) => ({ cwd: join(PLACE, project), env: ENV, encoding: "utf8" });
const dogged = (project, ...args) =>
  JSON.parse(spawnSync(process.execPath, [DOGGED, "--json", ...args], options(project)).stdout);

function keepersAreDone() {
  const ledgers = readdirSync(PLACE, { recursive: true }).filter((path) => path.endsWith("process.jsonl"));
  return ledgers.every((path) => readFileSync(join(PLACE, path), "utf8").includes('"ended"'));
}

/** Kills the runner while its agent works, and then lets the agent finish. */
async function interrupt(project, ...args) {
  rmSync(join(ENV.STAGE, "holding"));
  writeFiles(ENV.STAGE, { hold: "" });
  const runner = spawn(process.execPath, [DOGGED, ...args, "--id", "cut"], { ...options(project), stdio: "ignore" });
  await until(() => existsSync(join(ENV.STAGE, "holding")));
  runner.kill("SIGKILL");
  await once(runner, "exit");
  rmSync(join(ENV.STAGE, "hold"));
  await until(keepersAreDone);
}

const fixture = await inPlace(async () => {
  const projects = ["goal", "dag", "script", "backlog"];
  for (const project of projects) writeFiles(join(PLACE, project), FILES);
  writeFiles(ENV.STAGE, { starts: "" });
  const goal = ["goal", "Do the work", "--check", 'grep -q "$DOGGED_RUN_ID" work.txt'];
  dogged("goal", ...goal, "--id", "done");
  dogged("goal", "export", "done", "--output", join(PLACE, "done.dogged.gz"));
  await interrupt("goal", ...goal);
  dogged("dag", "run", "many.yaml", "--id", "many");
  dogged("dag", "run", "flow.yaml", "--id", "first");
  writeFiles(join(PLACE, "dag"), { fixed: "" });
  dogged("dag", "rerun", "first", "--id", "done");
  await interrupt("dag", "rerun", "done", "--from", "build");
  dogged("script", "run", "flow.mjs", "--id", "done");
  await interrupt("script", "run", "flow.mjs");
  const identity = ["config user.name Test", "config user.email test@example.com"];
  for (const command of ["init --template=", ...identity, "add --all", "commit -m Start"])
    execFileSync("git", command.split(" "), { ...options("backlog"), stdio: "ignore" });
  const backlog = ["backlog", "tasks.md", "--check", "test -s work.txt", "--branch"];
  dogged("backlog", ...backlog, "done", "--id", "done");
  await interrupt("backlog", ...backlog, "cut");
  dogged("dag", "schedule", "add", "0 2 * * *", "--id", "nightly", "--timezone", "UTC", "--", "run", "flow.yaml");
  dogged("dag", "schedule", "pause", "nightly");
  const answers = [
    ["dag", "logs", "many", "--step", "all/100"],
    ["dag", "schedule", "list"],
    ["backlog", "diff", "done"],
  ].map((command) => ({ command, answer: dogged(...command) }));
  const lists = Object.fromEntries(projects.map((project) => [project, dogged(project, "list")]));
  return { lists, answers, files: pack() };
});

writeFileSync(new URL(`../fixtures/stored/${name}.json`, import.meta.url), `${JSON.stringify(fixture, null, 1)}\n`, {
  flag: "wx",
});
