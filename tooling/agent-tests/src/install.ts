import { join } from "node:path";
import { installPackages, installPrograms, REPOSITORY } from "dogged-test-installer";

export { installPackages, installPrograms, REPOSITORY };

const AGENTS = join(REPOSITORY, ".cache", "agents");
const ADAPTERS = join(REPOSITORY, ".cache", "acp-adapters");
const NODE_24 = join(REPOSITORY, ".cache", "node24");

/** Node keeps here what it has compiled of the agents, which each test would otherwise compile again. */
export const COMPILE_CACHE: string = join(REPOSITORY, ".cache", "compiled");

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@earendil-works/pi-coding-agent": "1.10.0",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  "opencode-ai": "1.19.5",
};

const PINNED_ADAPTERS = { "@agentclientprotocol/claude-agent-acp": "0.101.0" };

/** Puts Claude Code behind the Agent Client Protocol. */
export const CLAUDE_ADAPTER: string = join(ADAPTERS, "node_modules", ".bin", "claude-agent-acp");

/** Where the agents' packages are. */
export const AGENT_MODULES: string = join(AGENTS, "node_modules");

/** The Node that runs the agents. pi needs a newer one than Dogged does. */
export const AGENT_NODE: string =
  Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : join(NODE_24, "bin", "node");

/** Installs the pinned agents, and a Node for them, below `.cache`. No package's install script is run. */
export function installAgents(): void {
  if (AGENT_NODE !== process.execPath) {
    installPrograms(NODE_24, ["nodejs=24"], "Install micromamba, or run these tests with Node 24 or later.");
  }
  installPackages(AGENTS, PINNED);
  // The optional part is a second copy of Claude Code.
  installPackages(ADAPTERS, PINNED_ADAPTERS, "--omit=optional");
}
