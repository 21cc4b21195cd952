import { namedScripts, textReader } from "@dogged/core";
import { installed } from "@dogged/errors";
import type { Document } from "yaml";
import type { GraphNode } from "../graph.js";
import { commandOf } from "../nodes/run.js";

/** Patterns for the files that a node's command runs. */
export type ScriptsOf = (node: GraphNode) => string[];

function dataOf(document: Document): unknown {
  try {
    return document.errors.length > 0 ? undefined : document.toJS();
  } catch (error) {
    // An alias without its anchor. The task runner refuses such a file too.
    if (error instanceof ReferenceError) return undefined;
    throw error;
  }
}

/** Patterns have no escape character, so `?` stands in for what cannot be written. */
const literal = (path: string): string => path.replace(/[*\\]|^[!\s]|(?<=^[a-z]):/gi, "?");

/** Goes by the files as it first finds them. */
export async function scriptFinder(root: string): Promise<ScriptsOf> {
  const { parseDocument } = await installed(import("yaml"));
  const parseYaml = (text: string): unknown => dataOf(parseDocument(text, { merge: true }));
  const read = textReader(root);
  return ({ kind, spec }) => {
    const paths = kind === "run" ? namedScripts([commandOf(spec)], ".", root, read, parseYaml).reached : [];
    return paths.map(literal);
  };
}
