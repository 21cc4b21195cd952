import { resolve } from "node:path";
import { readTextFile, readTextStream } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { kebab } from "../names.js";
import type { Operation } from "../operation.js";
import { FROM_FILE } from "./field-text.js";

const maxBytes = 1024 * 1024;

/** A command's input, with the arguments that are to come from a file or from `stdin` read in. */
export async function withFilesRead(
  { name: command, definition }: Operation,
  given: Readonly<Record<string, unknown>>,
  { cwd, stdin }: { readonly cwd: string; readonly stdin: () => AsyncIterable<Buffer> },
): Promise<Record<string, unknown>> {
  let input = { ...given };
  for (const [name, { fileFlag }] of Object.entries(definition.fields ?? {})) {
    if (!fileFlag) continue;
    const { [name]: text, [name + FROM_FILE]: file, ...rest } = input;
    if ((text === undefined) === (file === undefined)) {
      const message = `Give the ${name} ${text === undefined ? "" : "only once: "}in words, with ${fileFlag}, or as - for standard input.`;
      throw new DoggedError("usage", message, { hint: `${PROGRAM} ${kebab(command)} --help` });
    }
    if ((text ?? file) === "-")
      input = { ...rest, [name]: await readTextStream(stdin(), { name: "Standard input", maxBytes }) };
    else input = { ...rest, [name]: text ?? (await readTextFile(resolve(cwd, String(file)), { maxBytes })) };
  }
  return input;
}
