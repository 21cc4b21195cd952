// An import becomes one node for each name, so that a list may grow, be split or be sorted.
import type { Node } from "./node.js";

type Import = readonly [key: string, binds: string | undefined];

const keysOf = (nodes: readonly Node[]): string[] =>
  nodes.flatMap((node) => (node.children.length > 0 ? keysOf(node.children) : [node.key]));

function javascript({ children }: Node): Import[] | undefined {
  const module = children.find(({ type }) => type === "String")?.key;
  const parts = children.slice(1).flatMap((child) => (child.type === "ImportGroup" ? child.children : [child]));
  const found: Import[] = [];
  let [words, group] = ["", ""];
  for (const { type, key } of parts) {
    if (key === "{") group = key;
    else if (key !== "type") words += ` ${key}`;
    if (type !== "VariableDefinition") continue;
    found.push([`${module}${group}${words}`, key]);
    words = "";
  }
  // One that has no names is there for its effect, and its place matters.
  return found.length > 0 && module ? found : undefined;
}

function python({ children }: Node): Import[] {
  const [from = "", names = ""] = keysOf(children)
    .join(" ")
    .split(/(?:^| )import /);
  return names.split(" , ").map((name) => {
    const isAliased = from !== "" || name.includes(" as ");
    return [`${from}:${name}`, isAliased ? name.split(" ").at(-1) : undefined];
  });
}

function go({ children }: Node): Import[] {
  const specs = children.flatMap((child) => (child.type === "SpecList" ? child.children : [child]));
  return specs.filter(({ type }) => type === "ImportSpec").map(({ key }) => [key, undefined]);
}

function rust(nodes: readonly Node[], prefix: string): Import[] {
  const [only] = nodes;
  if (nodes.length === 1 && only?.type === "ScopedUseList") return rust(only.children, prefix);
  const list = nodes.at(-1);
  if (list?.type !== "UseList") return [[prefix + keysOf(nodes).join(" "), keysOf(nodes).at(-1)]];
  const path = `${prefix}${keysOf(nodes.slice(0, -1)).join(" ")} `;
  return list.children.slice(1, -1).flatMap((item) => rust([item], path));
}

function rustUse({ children }: Node): Import[] {
  const at = children.findIndex(({ key }) => key === "use") + 1;
  return rust(children.slice(at), `${keysOf(children.slice(0, at)).join(" ")} `).map(([key, name]) => [
    key.replace(/ :: self$/, ""),
    name === "*" || name === "self" ? undefined : name,
  ]);
}

/** A `use` under a `cfg`. */
function rustAttributed({ children }: Node): Import[] | undefined {
  const attributes = children.filter(({ type }) => type !== "Import").map(({ key }) => key);
  const imports = children.filter(({ type }) => type === "Import");
  return imports.length > 0 ? imports.map(({ key, binds }) => [`${attributes.join(" ")} ${key}`, binds]) : undefined;
}

const READERS: ReadonlyMap<string, (node: Node) => Import[] | undefined> = new Map([
  ["ImportDeclaration", javascript],
  ["ImportStatement", python],
  ["ImportDecl", go],
  ["UseDeclaration", rustUse],
  ["AttributeItem", rustAttributed],
]);

/** `undefined` for any other node. */
export function importsIn(node: Node): Node[] | undefined {
  const { from, to } = node;
  return READERS.get(node.type)?.(node)?.map(([key, binds]) => ({
    type: "Import",
    key: `(Import ${key})`,
    children: [],
    from,
    to,
    binds,
  }));
}
