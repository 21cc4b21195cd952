// Where tests may stand inside a source file. Each part has a key by which it is found again in another version.
import { oneLine } from "@dogged/text";
import type { Language } from "../syntax.js";
import { codeOf } from "./additions.js";
import { namesBoundBy } from "./names.js";
import { descendants, type Node } from "./node.js";
import type { Outline } from "./outline.js";
import { TEST } from "./vocabulary.js";

export interface Part {
  readonly key: string;
  readonly from: number;
  readonly to: number;
  readonly isTest: boolean;
  /** Of code: its tree, and the key of the module around it. */
  readonly node?: Node;
  readonly parent?: string | undefined;
  /** Of documentation: the examples that are run. Where there is none, the part is empty and marks its place. */
  readonly examples?: readonly string[];
}

/** Tells apart the items that have one name, as under different `cfg`s. */
function keyMaker(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name}#${counts.get(name)}`;
  };
}

function docs(owner: string, from: number, to: number, examples: readonly string[]): Part {
  return { key: `${owner} docs`, from, to, isTest: examples.length > 0, examples };
}

/** One entry for each line of a fenced example that asserts something, with how the fence says to run it. */
function rustExamples(comment: string): string[] {
  const pieces = comment.replace(/^[ \t]*\/\/[/!]/gm, "").split(/^[ \t]*(?:```+|~~~+)/m);
  return pieces.flatMap((piece, at) => {
    const [info = "", ...lines] = piece.split("\n").map((line) => line.replace(/\s/g, ""));
    const mode = info.replace(/rust|edition\d+|,/g, "");
    const isRun = mode === "" ? /\bassert/.test(piece) : /^(should_panic|compile_fail)$/.test(mode);
    return at % 2 === 1 && isRun ? lines.filter(Boolean).map((line) => `${mode}:${line}`) : [];
  });
}

function rustParts(file: Outline): Part[] {
  const { text } = file;
  const [parts, keyFor]: [Part[], (name: string) => string] = [[], keyMaker()];
  const comments = [...text.matchAll(/^[ \t]*\/\/([/!]).*(?:\n[ \t]*\/\/\1.*)*/gm)].map((match) => ({
    from: match.index + match[0].indexOf("/"),
    to: match.index + match[0].length,
    isInner: match[1] === "!",
  }));
  const addDocs = (owner: string, place: number, found: { from: number; to: number } | undefined): void => {
    const { from, to } = found ?? { from: place, to: place };
    parts.push(docs(owner, from, to, rustExamples(text.slice(from, to))));
  };
  const visit = (list: Node, parent: string | undefined): void => {
    let end = list.from;
    for (const node of list.children) {
      const item = node.type === "AttributeItem" ? (node.children.at(-1) ?? node) : node;
      const body = item.children.find(({ type }) => type === "DeclarationList");
      const start = end;
      end = node.to;
      if (!/Item$|^Macro/.test(item.type)) continue;
      const head = codeOf(file, { from: item.from, to: body?.from ?? item.to });
      const name = /\b(?:fn|mod|struct|enum|trait|type|const(?! fn)|static|macro_rules!) +\w+|^\w+!/.exec(head)?.[0];
      const key = keyFor(`${parent ?? ""}/${name ?? head.replace(/\s/g, "")}`);
      const attributes = codeOf(file, { from: node.from, to: item.from }).replace(/\s/g, "");
      const isTestModule = item.type === "ModItem" && /cfg\((all\(|any\()?test\b/.test(attributes);
      const isTest = isTestModule || TEST.rust.test(item.type === "MacroInvocation" ? head : attributes);
      parts.push({ key, from: node.from, to: node.to, isTest, node, parent });
      if (isTest) continue;
      addDocs(
        key,
        node.from,
        comments.find(({ from, to, isInner }) => !isInner && from >= start && to <= item.from),
      );
      if (body) visit(body, key);
    }
  };
  addDocs(
    "",
    0,
    comments.find(({ isInner }) => isInner),
  );
  visit(file.root, undefined);
  return parts;
}

/** Each statement of a doctest with the output that it expects. */
function pythonExamples(docstring: string): string[] {
  const [, ...examples] = docstring.replace(/["']{3}$/, "").split(/>>> /);
  return examples.map((example) => oneLine(example.split(/\n[ \t]*\n/, 1)[0] ?? ""));
}

function pythonParts(file: Outline): Part[] {
  const [parts, keyFor]: [Part[], (name: string) => string] = [[], keyMaker()];
  const visit = (body: Node, owner: string): void => {
    const first = body.children.find(({ key }) => key !== ":");
    const from = first?.from ?? 0;
    const to = first?.type === "ExpressionStatement" && first.children[0]?.type === "String" ? first.to : from;
    parts.push(docs(owner, from, to, pythonExamples(file.text.slice(from, to))));
    for (const statement of body.children) {
      const node = statement.type === "DecoratedStatement" ? statement.children.at(-1) : statement;
      const inner = node?.type.endsWith("Definition") ? node.children.at(-1) : undefined;
      if (node && inner) visit(inner, keyFor(`${owner}/${namesBoundBy(node)[0]}`));
    }
  };
  visit(file.root, "");
  return parts;
}

function vitestParts(file: Outline): Part[] {
  const isIf = ({ type }: Node): boolean => type === "IfStatement";
  return descendants(file.root, isIf)
    .filter((node) => isIf(node) && codeOf(file, node).includes("import.meta.vitest"))
    .map((node, at) => ({ key: `vitest#${at}`, from: node.from, to: node.to, isTest: true, node }));
}

/** `sign` is in the text of every file that has such tests, which spares parsing the others. */
export const INLINE: Readonly<Partial<Record<Language, { sign: RegExp; partsOf(file: Outline): Part[] }>>> = {
  rust: { sign: /#\s*\[[^\]\n]{0,80}test|```|~~~/, partsOf: rustParts },
  python: { sign: />>> /, partsOf: pythonParts },
  javascript: { sign: /import\.meta\.vitest/, partsOf: vitestParts },
};
