import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Invocation } from "./invocation.js";
import { inert } from "./output.js";

export interface HostFlags {
  readonly host: "opencode" | "pi" | "claude" | "codex";
  readonly write?: boolean;
  readonly global?: boolean;
}

const BINARY = fileURLToPath(new URL("dogged.js", import.meta.url));

/** `dogged`, if that finds this program. npm and npx put a `node_modules` on PATH that the agent will not have. */
function ownCommand(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const found = folders.map((folder) => join(folder, "dogged")).find(existsSync);
  return found && realpathSync(found) === realpathSync(BINARY) ? ["dogged"] : [process.execPath, BINARY];
}

/** The host's app, where it lies built beside this one, as in a checkout. */
function appBeside(host: string): string | undefined {
  const folder = join(BINARY, "..", "..", "..", host);
  return existsSync(join(folder, "dist", "runner-main.js")) ? folder : undefined;
}

export async function initHost(invocation: Invocation, { host, write, global }: HostFlags): Promise<number> {
  const setUp = await invocation.dogged.initHost({ host, write, global, command: ownCommand(), from: appBeside(host) });
  const { file, snippet, next } = setUp;
  const texts = {
    printed: `Add this to ${file}, or run this command again with --write:\n\n${snippet}\n${next}`,
    written: `Added Dogged to ${file}.\n${next}`,
    present: `${file} has an entry for Dogged already, and is left as it is.`,
  };
  return invocation.show(setUp, ({ status }) => inert(texts[status]));
}
