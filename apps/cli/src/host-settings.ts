import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PROGRAM } from "@dogged/errors";

const BINARY = fileURLToPath(new URL("dogged.js", import.meta.url));

/** How a host starts Dogged: `dogged`, if that finds this program. */
export function ownCommand(): string[] {
  // npm and npx put a `node_modules` on PATH that the agent will not have.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const found = folders.map((folder) => join(folder, PROGRAM)).find(existsSync);
  return found && realpathSync(found) === realpathSync(BINARY) ? [PROGRAM] : [process.execPath, BINARY];
}

/** The host's app, where it lies built beside this one, as in a checkout. */
export function appBeside(host: string): string | undefined {
  const folder = join(BINARY, "..", "..", "..", host);
  return existsSync(join(folder, "dist", "runner-main.js")) ? folder : undefined;
}
