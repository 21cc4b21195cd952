import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { canFind } from "@dogged/agents";
import { defineOperation, type Environment, PROGRAM, setupCommandFor, testCommandsFor } from "@dogged/core";
import { copyShippedWorkflows } from "@dogged/dag";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { projectConfigFile } from "../config/files.js";
import { installedAgents } from "../profiles.js";

interface CheckChoice {
  /** A command whose programs are installed. */
  readonly check: string | undefined;
  /** What to ask where there is no `check`. */
  readonly question: string | undefined;
  /** Why a command that the project would rather use is not the `check`. */
  readonly note?: string | undefined;
  /** The other commands that the project's files suggest. */
  readonly candidates: readonly string[];
}

/** Only the likeliest kind of project counts: the tests of a lesser part would pass for all of it. */
async function chooseCheck(root: string, env: Environment): Promise<CheckChoice> {
  const kinds = testCommandsFor(root);
  const all = [...new Set(kinds.flat().map(({ command }) => command))];
  const lacks: string[] = [];
  for (const { command, needs } of kinds[0] ?? []) {
    const found = await Promise.all(needs.map((program) => canFind(program, env, root)));
    const missing = needs.filter((_, at) => !found[at]);
    if (missing.length === 0)
      return {
        check: command,
        question: undefined,
        note: lacks[0],
        candidates: all.filter((other) => other !== command),
      };
    lacks.push(`\`${command}\` needs ${missing.join(" and ")}, which cannot be run here.`);
  }
  return { check: undefined, question: [...lacks, "Which command runs the tests?"].join(" "), candidates: all };
}

/** Where the tests run without a tool that the project names, such as uv, no worktree may depend on that tool. */
async function chooseSetup(root: string, env: Environment, { check }: CheckChoice): Promise<string | undefined> {
  const setup = setupCommandFor(root);
  if (!setup || !check) return setup;
  const parts = setup.split(" && ");
  const programs = parts.map((part) => part.split(" ", 1)[0] ?? "");
  // A program at a path is one that an earlier part makes.
  const found = await Promise.all(programs.map((name) => name.includes("/") || canFind(name, env, root)));
  return parts.filter((_, at) => found[at]).join(" && ") || undefined;
}

const yamlText = (text: string): string => (/^[\w.][\w ./=&,-]*$/.test(text) ? text : JSON.stringify(text));

function configText(
  agents: readonly string[],
  { check, candidates }: CheckChoice,
  agent?: string,
  setup?: string,
): string {
  return `# Flags and the environment override this file.

# ${agents.length > 0 ? `Installed here: ${agents.join(", ")}.` : "None was found. Choose from pi, opencode, codex, claude and gemini."}
${agent ? `agent: ${yamlText(agent)}` : "# agent: claude"}

# A goal is done only when all of these exit 0.
${check ? `checks:\n  - ${yamlText(check)}` : `# checks:\n#   - ${yamlText(candidates[0] ?? "npm test")}`}

# Installs the dependencies in each new worktree, which starts without ignored files.
${setup ? `worktree:\n  setup: ${setup}` : "# worktree:\n#   setup: npm ci"}

# An agent's changes here are undone, as they are in existing tests.
# protect: [docs/spec.md]

# limits:
#   maxTurns: 50
#   maxTime: 2h
`;
}

export const init = defineOperation({
  name: "init",
  description:
    "Find your agent and tests, and write a config. It also copies the shipped workflows, or with --host sets Dogged up inside your agent. Files that are there stay.",
  input: z.strictObject({}),
  callers: ["person", "step"],
  command: {
    group: "Start here",
    rank: 2,
    examples: ["init", "init --host claude", "init --host pi --global --write"],
  },
  async run(_input, { runtime: { host }, config }: SessionContext) {
    const { root } = host.project;
    const agents = await installedAgents({ config, registry: host.registry, root, env: host.env });
    const choice = await chooseCheck(root, host.env);
    const setup = await chooseSetup(root, host.env, choice);
    const file = projectConfigFile(host.project);
    const isNew = ![file, file.replace(/\.yaml$/, ".yml")].some((path) => existsSync(path));
    const agent = config.agent ?? (isNew ? agents[0] : undefined);
    if (isNew) {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, configText(agents, choice, agent, setup), { flag: "wx" });
    }
    const created = [...(isNew ? [file] : []), ...(await copyShippedWorkflows(root))];
    return { agents, agent, ...choice, setup, wroteConfig: isNew, created };
  },
  render: ({ agents, agent, check, question, note, candidates, setup, wroteConfig, created }) => [
    `Agents: ${agents.join(", ") || "none found"}`,
    ...(agents.length > 0 ? [] : ["  Install pi, opencode, codex, claude or gemini, or give a goal --agent-cmd CMD."]),
    ...(agents.length > 1 && agent ? [`  Runs use ${agent}. For another, set \`agent\` in .dogged/config.yaml.`] : []),
    `Test command: ${check ?? (candidates.length > 0 ? "none that can run" : "none found")}`,
    ...(question ? [`  ${question} Put it under \`checks\` in .dogged/config.yaml.`] : []),
    ...(note ? [`  ${note} So the tests run with the packages that are installed now.`] : []),
    ...(check && candidates.length > 0 ? [`  Also found: ${candidates.join("; ")}`] : []),
    `Worktree set-up: ${setup ?? "none found"}${setup && !wroteConfig ? " (not written, as there is a config already)" : ""}`,
    ...created.map((file) => `Created ${file.slice(file.lastIndexOf("/.dogged/") + 1)}`),
    ...(created.length > 0 ? [] : ["The config and the shipped workflows are in .dogged already."]),
    `Try: ${PROGRAM} goal "make the tests pass"${check ? "" : ' --check "COMMAND"'}`,
  ],
});
