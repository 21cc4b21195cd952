import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PROGRAM } from "@dogged/errors";

const BINARY = fileURLToPath(new URL("dogged.js", import.meta.url));

/** `dogged`, if that finds this program. npm and npx put a `node_modules` on PATH that the agent will not have. */
function ownCommand(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const found = folders.map((folder) => join(folder, PROGRAM)).find(existsSync);
  return found && realpathSync(found) === realpathSync(BINARY) ? [PROGRAM] : [process.execPath, BINARY];
}

/** The host's app, where it lies built beside this one, as in a checkout. */
function appBeside(host: string): string | undefined {
  const folder = join(BINARY, "..", "..", "..", host);
  return existsSync(join(folder, "dist", "runner-main.js")) ? folder : undefined;
}

/** How a host is to start this very copy of Dogged. */
export function hostSettings(host: string): { command: string[]; from: string | undefined } {
  return { command: ownCommand(), from: appBeside(host) };
}
