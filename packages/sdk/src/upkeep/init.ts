import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { defineOperation, PROGRAM, readTextFile, setupCommandFor } from "@dogged/core";
import { copyShippedWorkflows } from "@dogged/dag";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { projectConfigFile } from "../config/files.js";
import { installedAgents } from "../profiles.js";

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm test",
  "yarn.lock": "yarn test",
  "bun.lock": "bun run test",
  "bun.lockb": "bun run test",
};

/** A worktree's set-up installs into an environment that a bare `pytest` does not use. */
const PYTHON_ENVIRONMENTS = {
  "uv.lock": "uv run pytest",
  "poetry.lock": "poetry run pytest",
  "pdm.lock": "pdm run pytest",
  Pipfile: "pipenv run pytest",
  ".venv/bin/pytest": ".venv/bin/python -m pytest",
  "venv/bin/pytest": "venv/bin/python -m pytest",
};

/** The first file that is there, and has the text if one is given, decides. */
const TEST_SIGNS: readonly (readonly [file: string, command: string, text?: RegExp])[] = [
  ["package.json", "npm test", /"test"\s*:\s*"(?![^\n]*no test specified)/],
  ["Cargo.toml", "cargo test"],
  ["go.mod", "go test ./..."],
  ["pytest.ini", "pytest"],
  ["conftest.py", "pytest"],
  ["pyproject.toml", "pytest", /pytest/],
  ["tox.ini", "tox"],
  ["gradlew", "./gradlew test"],
  ["pom.xml", "mvn test"],
  ["mix.exs", "mix test"],
  [".rspec", "bundle exec rspec"],
  ["Makefile", "make test", /^test\s*:/m],
];

async function findTestCommand(root: string): Promise<string | undefined> {
  const has = (file: string): boolean => existsSync(join(root, file));
  for (const [file, command, text] of TEST_SIGNS) {
    if (!has(file) || text?.test(await readTextFile(join(root, file), { maxBytes: 2 ** 23 })) === false) continue;
    const variants = command === "npm test" ? LOCKFILES : command === "pytest" ? PYTHON_ENVIRONMENTS : {};
    return Object.entries<string>(variants).find(([sign]) => has(sign))?.[1] ?? command;
  }
  return undefined;
}

function configText(agents: readonly string[], agent?: string, check?: string, setup?: string): string {
  return `# Flags and the environment override this file.

# ${agents.length > 0 ? `Installed here: ${agents.join(", ")}.` : "None was found. Choose from pi, opencode, codex, claude and gemini."}
${agent ? `agent: ${JSON.stringify(agent).replace(/^"([\w-]+)"$/, "$1")}` : "# agent: claude"}

# A goal is done only when all of these exit 0.
${check ? `checks:\n  - ${check}` : "# checks:\n#   - npm test"}

# Makes a new worktree ready: it starts without ignored files, such as installed dependencies.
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
    "Write a config and copy the shipped workflows, or set Dogged up inside your agent. Files that are there stay.",
  input: z.strictObject({}),
  callers: ["person", "step"],
  command: { group: "Set up", examples: ["init", "init --host claude", "init --host pi --global --write"] },
  async run(_input, { runtime: { host }, config }: SessionContext) {
    const { root } = host.project;
    const agents = await installedAgents({ config, registry: host.registry, root, env: host.env });
    const check = await findTestCommand(root);
    const setup = setupCommandFor(root);
    const file = projectConfigFile(host.project);
    const isNew = ![file, file.replace(/\.yaml$/, ".yml")].some((path) => existsSync(path));
    if (isNew) {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, configText(agents, config.agent ?? agents[0], check, setup), { flag: "wx" });
    }
    const created = [...(isNew ? [file] : []), ...(await copyShippedWorkflows(root))];
    return { agents, check, setup, wroteConfig: isNew, created };
  },
  render: ({ agents, check, setup, wroteConfig, created }) => [
    `Agents: ${agents.join(", ") || "none found"}`,
    `Test command: ${check ?? "none found"}`,
    `Worktree set-up: ${setup ?? "none found"}${setup && !wroteConfig ? " (not written, as there is a config already)" : ""}`,
    ...created.map((file) => `Created ${file.slice(file.lastIndexOf("/.dogged/") + 1)}`),
    ...(created.length > 0 ? [] : ["The config and the shipped workflows are in .dogged already."]),
    `Try: ${PROGRAM} goal "make the tests pass"${check ? "" : ' --check "COMMAND"'}`,
  ],
});
