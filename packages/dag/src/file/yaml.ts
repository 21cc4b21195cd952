import type { FieldPath } from "@dogged/core";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type YAMLMap } from "yaml";
import { MAX_DEPTH, MAX_FILE_BYTES } from "./limits.js";
import { InvalidWorkflowError, type Problem, quote } from "./problem.js";

export interface YamlFile {
  readonly value: unknown;
  /** A problem at the key at `path`, or at `excerpt` within its value; failing that, at the nearest key around it. */
  locate(path: FieldPath, message: string, excerpt?: string): Problem;
}

/** Below these keys a number is text, so `1.10` and `007` stay as they were typed. */
const TEXTUAL_KEYS = new Set(["env", "args", "each", "reads", "writes", "needs", "model"]);
const PROSE_KEYS = new Set(["prompt", "goal", "approval"]);
/** What a value weighs besides its text, against the limit on expanded aliases. */
const VALUE_WEIGHT = 8;

const offsetOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);
const keyOf = (node: unknown): string | undefined => (isScalar(node) ? (node.source ?? String(node.value)) : undefined);

/** As in `prompt: Fix issue #12`. */
const isCutAtNumber = (node: unknown): boolean =>
  isScalar(node) && node.type === "PLAIN" && /^\d/.test(node.comment ?? "");

/** The library's own conversion searches the whole document for each alias, and limits their number, not their size. */
function convert(document: Document, refuse: (node: unknown, message: string) => never): unknown {
  const anchors = new Map<string, { value: unknown; weight: number }>();
  let weight = 0;
  let aliased = 0;

  function mapping(node: YAMLMap, depth: number, textual: boolean): unknown {
    const own = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const pair of node.items) {
      const key =
        keyOf(pair.key) ?? refuse(node, "A value that begins with {{ must be in quotes, or YAML reads a mapping.");
      const value = visit(pair.value, depth + 1, textual || TEXTUAL_KEYS.has(key));
      if (own.has(key)) refuse(pair.key, `The key ${quote(key)} appears twice.`);
      if (PROSE_KEYS.has(key) && isCutAtNumber(pair.value)) {
        refuse(pair.value, 'YAML reads " #" as the start of a comment, so this text is cut off. Put it in quotes.');
      }
      if (key !== "<<") own.set(key, value);
      for (const source of key === "<<" ? [value].flat().reverse() : []) {
        if (typeof source !== "object" || source === null) refuse(pair.key, "<< takes a mapping, or a list of them.");
        for (const entry of Object.entries(source as object)) merged.push(entry);
      }
    }
    return Object.fromEntries([...merged, ...own]);
  }

  function content(node: unknown, depth: number, textual: boolean): unknown {
    if (isMap(node)) return mapping(node, depth, textual);
    if (isSeq(node)) return node.items.map((item) => visit(item, depth + 1, textual));
    if (!isScalar(node)) return null;
    const { value, source = "" } = node;
    weight += source.length;
    if (typeof value === "object" && value !== null) return source;
    return textual && typeof value === "number" && String(value) !== source ? source : value;
  }

  function visit(node: unknown, depth: number, textual: boolean): unknown {
    if (depth > MAX_DEPTH) refuse(node, `Values may be nested ${MAX_DEPTH} deep at most.`);
    if (isAlias(node)) {
      const unknown = `No anchor ${quote(node.source)} ends before this alias. A pattern that begins with * must be in quotes.`;
      const anchor = anchors.get(node.source) ?? refuse(node, unknown);
      weight += anchor.weight;
      aliased += anchor.weight;
      if (aliased > MAX_FILE_BYTES) refuse(node, "The aliases expand to more than 32 MB.");
      return anchor.value;
    }
    if (isNode(node) && node.tag?.startsWith("!")) {
      refuse(node, `YAML reads ${quote(node.tag)} as a tag. A value that begins with ! must be in quotes.`);
    }
    const before = weight;
    weight += VALUE_WEIGHT;
    const value = content(node, depth, textual);
    if (isNode(node) && node.anchor) anchors.set(node.anchor, { value, weight: weight - before });
    return value;
  }

  return visit(document.contents, 0, false);
}

function offsetAt(document: Document, text: string, path: FieldPath, excerpt: string | undefined): number {
  let node: unknown = document.contents;
  let offset = offsetOf(node) ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find((item) => keyOf(item.key) === String(key)) : undefined;
    const next = isSeq(node) ? node.items[Number(key)] : pair?.value;
    if (next === undefined) break;
    offset = offsetOf(pair?.key ?? next) ?? offset;
    node = next;
  }
  const [start, end] = (excerpt && isScalar(node) && node.range) || [0, 0];
  const within = text.slice(start, end).indexOf(excerpt ?? "\0");
  return within === -1 ? offset : start + within;
}

function syntaxMessage(code: string, message: string, line: string): string {
  if (code === "MULTIPLE_DOCS") return "The file holds several YAML documents; a workflow is one.";
  if (line.startsWith("```")) return "This line is a Markdown code fence. Remove it, and the one that closes it.";
  if (/^\s*\u00a0|:\u00a0/.test(line)) return "This line has a no-break space where YAML needs an ordinary one.";
  if (code === "TAB_AS_INDENT") return `${message}.`;
  if (/^[^"']*:\s+\{\{/.test(line)) return "A value that begins with {{ must be in quotes, or YAML reads a mapping.";
  if (/^[^"']*(?:[./]\{[^\s{}]*,\S*\}|\{[^\s{}]*,\S*\}[./])/.test(line))
    return "A pattern with a list in braces must be in quotes, or YAML reads a mapping.";
  if (code === "BLOCK_AS_IMPLICIT_KEY") return `${message}. Check the indentation, and quote a value that holds ": ".`;
  return `${message}.`;
}

/** Throws an `InvalidWorkflowError`. */
export function parseYaml(text: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  // The library's check for repeated keys takes quadratic time.
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false, merge: false });
  const problemAt = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1), message };
  };
  const [error] = document.errors;
  if (error) {
    const problem = problemAt(error.pos[0], error.message);
    const line = text.slice(error.pos[0] - problem.column + 1).split("\n", 1)[0] ?? "";
    throw new InvalidWorkflowError([{ ...problem, message: syntaxMessage(error.code, error.message, line) }]);
  }
  const value = convert(document, (node, message) => {
    throw new InvalidWorkflowError([problemAt(offsetOf(node) ?? 0, message)]);
  });
  return { value, locate: (path, message, excerpt) => problemAt(offsetAt(document, text, path, excerpt), message) };
}
