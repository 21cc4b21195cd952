import { resolve } from "node:path";
import type { PermissionOption, RequestPermissionRequest } from "@agentclientprotocol/sdk";
import { pathWithin } from "@dogged/core";
import type { Job } from "./job.js";

const LOOKING = ["read", "search", "think", "fetch"];

/** Agents title an MCP call `mcp__server__tool`, `server_tool`, `server/tool` or `tool (server MCP Server)`. */
function namesServer(title: string, server: string): boolean {
  const rest = title.replace(/^mcp[_.]+/, "");
  return (rest.startsWith(server) && /^[_./:]/.test(rest.slice(server.length))) || title.includes(`(${server} MCP`);
}

function isGranted({ toolCall }: RequestPermissionRequest, job: Job, roots: readonly string[]): boolean {
  const kind = toolCall.kind ?? "other";
  if (job.grant === "none") return false;
  if (LOOKING.includes(kind)) return true;
  if (job.grant === "read-only") {
    return kind === "other" && job.servers.some(({ name }) => namesServer(toolCall.name ?? toolCall.title ?? "", name));
  }
  const paths = (toolCall.locations ?? []).map(({ path }) => resolve(job.cwd, path));
  return paths.every((path) => roots.some((root) => pathWithin(root, path) !== undefined));
}

/**
 * Answers a request for permission, since nobody is there to ask. `roots` are the directories that may be changed.
 * An answer is for this once: agents save a lasting one in the user's settings.
 */
export function answerPermission(
  request: RequestPermissionRequest,
  job: Job,
  roots: readonly string[],
): PermissionOption | undefined {
  const offered = (kind: string): PermissionOption | undefined =>
    request.options.find((option) => option.kind === kind);
  return (isGranted(request, job, roots) ? offered("allow_once") : undefined) ?? offered("reject_once");
}
