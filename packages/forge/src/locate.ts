import { z } from "zod";
import { ForgeError } from "./errors.js";
import type { ForgeAdapter, ForgeAddress } from "./types.js";

export interface ForgeSettings {
  readonly kind?: string | undefined;
  readonly url?: string | undefined;
  readonly repository?: string | undefined;
}

export interface ForgeLocation extends ForgeAddress {
  readonly adapter: ForgeAdapter;
}

const isWeb = ({ protocol }: URL): boolean => protocol === "https:" || protocol === "http:";

function isForgeUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url !== undefined && isWeb(url) && !url.username && !url.password && !url.search && !url.hash;
}

export function isRepositoryName(text: string): boolean {
  const parts = text.split("/");
  return parts.length >= 2 && parts.every((part) => /^[\w.~-]+$/.test(part) && part !== "." && part !== "..");
}

export const forgeSettingsSchema: z.ZodType<ForgeSettings, ForgeSettings> = z.strictObject({
  kind: z.string().min(1).optional().describe("github, gitea (also for Forgejo), or a kind that a plugin brings"),
  url: z
    .string()
    .refine(isForgeUrl, "Expected an address such as https://git.example.com, with no user name or password")
    .optional()
    .describe("Where people browse the forge. The default is taken from the remote"),
  repository: z
    .string()
    .refine(isRepositoryName, "Expected owner/name")
    .optional()
    .describe("owner/name. The default is taken from the remote"),
});

interface Remote {
  readonly origin: string;
  readonly segments: readonly string[];
}

/** Hosts that serve SSH for a forge whose pages are elsewhere. */
const WEB_HOSTS: ReadonlyMap<string, string> = new Map([
  ["ssh.github.com", "github.com"],
  ["www.github.com", "github.com"],
]);

/** Undefined for a path on this machine, and for a remote that a helper program reads. */
function readRemote(text: string): Remote | undefined {
  // Git takes `host:path` for SSH unless a slash comes before the colon. One letter is a Windows drive.
  const scp = text.includes("://") ? null : /^(?:[^@/]+@)?(\[[^\]/]+\]|[^@/:]{2,}):(?!:)(.*)$/.exec(text);
  const written = scp ? `ssh://${scp[1]}/${scp[2]}` : text;
  if (!URL.canParse(written)) return undefined;
  const url = new URL(written);
  if (!isWeb(url) && !/^(ssh|git|git\+ssh|ssh\+git):$/.test(url.protocol)) return undefined;
  const segments = url.pathname.split("/").filter(Boolean);
  const name = segments.pop()?.replace(/\.git$/, "");
  const host = url.hostname.toLowerCase();
  // The port of SSH says nothing about that of the web pages.
  const origin = isWeb(url) && !WEB_HOSTS.has(host) ? url.origin : `https://${WEB_HOSTS.get(host) ?? host}`;
  if (!name || !URL.canParse(origin)) return undefined;
  return { origin, segments: [...(isWeb(url) ? segments : segments.slice(-1)), name] };
}

function badSettings(message: string, hint: string): ForgeError {
  return new ForgeError("forge-bad-settings", message, { hint });
}

function adapterFor(
  url: string | undefined,
  settings: ForgeSettings,
  adapters: readonly ForgeAdapter[],
): ForgeAdapter | undefined {
  const host = url === undefined ? "" : new URL(url).hostname;
  const { kind } = settings;
  const adapter = adapters.find((one) => (kind === undefined ? one.hosts?.includes(host) : one.kind === kind));
  if (adapter || (kind === undefined && settings.url === undefined)) return adapter;
  const problem =
    kind === undefined ? `It is not known what kind of forge ${url} is.` : `No forge is of kind "${kind}".`;
  const kinds = adapters.map((one) => one.kind).join(", ");
  throw badSettings(problem, `Set forge.kind to one of: ${kinds}. Forgejo is of kind gitea.`);
}

/**
 * The forge of a git remote, or undefined when neither its host nor the settings name one. Settings win over the
 * remote, and those that name a forge but cannot be met throw `forge-bad-settings`. Credentials in the remote are
 * dropped.
 */
export function locateForge(
  remoteUrl: string,
  settings: ForgeSettings | undefined,
  adapters: readonly ForgeAdapter[],
): ForgeLocation | undefined {
  const remote = readRemote(remoteUrl.trim());
  const written = settings?.url ?? (remote && [remote.origin, ...remote.segments.slice(0, -2)].join("/"));
  const url = written && new URL(written).href.replace(/\/$/, "");
  const adapter = adapterFor(url, settings ?? {}, adapters);
  if (!adapter) return undefined;
  const repository = settings?.repository ?? remote?.segments.slice(-2).join("/");
  if (!url || !repository || !isRepositoryName(repository)) {
    const missing = url ? "repository" : "address";
    throw badSettings(
      `The remote does not give the ${missing} of the ${adapter.kind} forge.`,
      "Set forge.url, such as https://git.example.com, and forge.repository, such as owner/name.",
    );
  }
  return { adapter, url, repository };
}
