import { relative, resolve, sep } from "node:path";
import type { PermissionOption, RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { Job } from "./job.js";

const LOOKING = ["read", "search", "think", "fetch"];

function isInside(root: string, path: string): boolean {
  return relative(root, path).split(sep)[0] !== "..";
}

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
  return (toolCall.locations ?? []).every(({ path }) => roots.some((root) => isInside(root, resolve(job.cwd, path))));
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
