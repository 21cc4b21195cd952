import { pathWithin, readTextFile } from "@dogged/core";
import { hasCode } from "@dogged/errors";
import { readInput } from "../replay/inputs.js";
import { invalidCall } from "./options.js";

const MOST_QUOTED_BYTES = 100_000;

/**
 * The prompt, followed by each input's path and, as far as there is room, its text.
 * `canRead`: the agent has tools to open the rest.
 */
export async function withInputs(
  prompt: string,
  paths: readonly string[],
  root: string,
  canRead: boolean,
): Promise<string> {
  const parts = [prompt];
  let room = MOST_QUOTED_BYTES;
  for (const path of paths) {
    const { length } = await readInput(path);
    const name = JSON.stringify(pathWithin(root, path) ?? path);
    const text = await readTextFile(path, { maxBytes: room }).catch((error: unknown) => {
      if (!hasCode(error, "file-too-large", "not-text")) throw error;
      if (canRead) return undefined;
      const problem = `without tools, the inputs must be text of at most ${MOST_QUOTED_BYTES} bytes in all, and ${name} does not fit that.`;
      throw invalidCall("agent", problem, error);
    });
    if (text === undefined) {
      parts.push(`Input file ${name}: open it yourself.`);
      continue;
    }
    room -= length;
    // Longer than any fence in the file, so the file cannot close it.
    const fence = "`".repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    parts.push(`Input file ${name}:\n${fence}\n${text.replace(/\n$/, "")}\n${fence}`);
  }
  return parts.join("\n\n");
}
