import { openSnapshots, type SnapshotRules, untrackedFiles } from "@dogged/workspace";
import type { AgentDriver } from "../agent/driver.js";
import type { Host } from "../plugin/host.js";
import { warnOfWithheld } from "../step/origin.js";
import { projectPaths } from "../store/paths.js";

/** The program is installed elsewhere, keeps its conversations there, and cannot start this machine's MCP servers. */
function seenFromAfar(driver: AgentDriver): AgentDriver {
  return {
    name: driver.name,
    capabilities: { ...driver.capabilities, conversation: false, mcp: false },
    unavailable: async () => undefined,
    launch: (request, site) => driver.launch(request, site),
    reader: (request, site) => driver.reader(request, site),
    epilogue: async (site) => (await driver.epilogue?.(site)) ?? [],
  };
}

export function remoteHost(host: Host): Host {
  const { registry } = host;
  return { ...host, remote: true, registry: { ...registry, driver: (name) => seenFromAfar(registry.driver(name)) } };
}

/** The host as a run with this executor sees it. */
export function hostFor(host: Host, executor: string): Host {
  return host.registry.executor(executor).remote ? remoteHost(host) : host;
}

/** The untracked files that a new run must keep on this machine. The user is told of them. */
export async function filesToWithhold(
  host: Host,
  root: string,
  rules: SnapshotRules,
  consent: boolean | readonly string[] = false,
): Promise<string[]> {
  if (consent === true) return [];
  const allowed = new Set(consent || []);
  const snapshots = openSnapshots({ root, store: projectPaths(host.project).snapshots, rules });
  const withheld = (await untrackedFiles(snapshots)).filter((path) => !allowed.has(path));
  warnOfWithheld(host, withheld);
  return withheld;
}
