import type { AgentDriver } from "../contracts/driver.js";
import type { ExecutorAbilities, ExecutorKind } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";

export function abilitiesOf(kind: Pick<ExecutorKind, "remote" | "abilities">): ExecutorAbilities {
  const { remote = false, abilities } = kind;
  return {
    copiesFiles: abilities?.copiesFiles ?? remote,
    setsUpWorktrees: abilities?.setsUpWorktrees ?? remote,
    limitsWorkers: abilities?.limitsWorkers ?? remote,
    providesAgents: abilities?.providesAgents ?? remote,
    keepsConversations: abilities?.keepsConversations ?? !remote,
    reachesMcpServers: abilities?.reachesMcpServers ?? !remote,
    wrapsLaunches: abilities?.wrapsLaunches ?? false,
  };
}

function limitedTo(can: ExecutorAbilities, driver: AgentDriver): AgentDriver {
  if (can.keepsConversations && can.reachesMcpServers && !can.providesAgents) return driver;
  const { conversation, mcp } = driver.capabilities;
  return {
    name: driver.name,
    capabilities: {
      ...driver.capabilities,
      conversation: conversation && can.keepsConversations,
      mcp: mcp && can.reachesMcpServers,
    },
    unavailable: async (...given) => (can.providesAgents ? undefined : driver.unavailable(...given)),
    versions: can.providesAgents ? undefined : driver.versions,
    sandboxNeeds: async (...given) => (await driver.sandboxNeeds?.(...given)) ?? {},
    launch: (request, context) => driver.launch(request, context),
    reader: (request, context) => driver.reader(request, context),
    epilogue: async (context) => (await driver.epilogue?.(context)) ?? [],
  };
}

export function hostWith(host: Host, can: ExecutorAbilities): Host {
  const registry = { ...host.registry, driver: (name: string) => limitedTo(can, host.registry.driver(name)) };
  return { ...host, registry, executorAbilities: can, remote: can.copiesFiles };
}

/** The host as a run with this executor sees it. */
export function hostFor(host: Host, executor: string): Host {
  return hostWith(host, abilitiesOf(host.registry.executor(executor)));
}
