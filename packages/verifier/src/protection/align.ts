// Finds what was added to a syntax tree, provided that all of the old tree is still there.
import { type Node, nodeOf } from "./node.js";

export interface Addition {
  readonly node: Node;
  /** The new nodes around it, the nearest first. */
  readonly around: readonly Node[];
  /** What its list was before, and the items of that which come after it. */
  readonly list: Node;
  readonly followers: readonly Node[];
}

export const STATEMENTS: RegExp = /^(Script|SourceFile|Block|Body|ClassBody|DeclarationList)$/;
export const ROWS: RegExp = /^((Array|Tuple|Object|Dictionary|Set)Expression|LiteralValue|BracketedTokens)$/;
const OTHER_LISTS = /^(ObjectPattern|ExportGroup|StructBody|SpecList|AttributeItem)$/;

export interface Alignment {
  /** `undefined` if something old was changed or removed. */
  readonly additions: Addition[] | undefined;
  /** How far into the new text the old one was found. */
  readonly reached: number;
}

/** `mayLeave`: which old items may be missing. */
export function align(before: Node, after: Node, mayLeave: (node: Node) => boolean = () => false): Alignment {
  let reached = after.from;

  function grow(old: Node, now: Node, outer: readonly Node[]): Addition[] | undefined {
    if (old.key === now.key) return [];
    if (outer[0]?.type === "ArrowFunction" && now.type === "Block" && old.type !== "Block") {
      const statement = nodeOf("ExpressionStatement", [old], old);
      return growList(nodeOf("Block", [statement], old), { ...now, children: now.children.slice(1, -1) }, outer);
    }
    if (old.type !== now.type) return undefined;
    if ([STATEMENTS, ROWS, OTHER_LISTS].some((list) => list.test(old.type))) return growList(old, now, outer);
    if (old.children.length === 0 || old.children.length !== now.children.length) return undefined;
    const additions: Addition[] = [];
    for (const [at, child] of old.children.entries()) {
      const found = grow(child, now.children[at] as Node, [now, ...outer]);
      if (!found) return undefined;
      additions.push(...found);
    }
    return additions;
  }

  function growList(list: Node, now: Node, outer: readonly Node[]): Addition[] | undefined {
    const around = [now, ...outer];
    const isImport = ({ type }: Node): boolean => type === "Import";
    const [had, has] = [list, now].map(({ children }) => new Set(children.filter(isImport).map(({ key }) => key)));
    if (list.children.some((item) => isImport(item) && !has?.has(item.key) && !mayLeave(item))) return undefined;
    const items = list.children.filter((item) => !isImport(item));
    const fresh = now.children.filter((item) => !had?.has(item.key));
    const additions: Addition[] = [];
    const add = (nodes: readonly Node[], next: number): void => {
      const followers = nodes.length > 0 ? items.slice(next).filter(({ key }) => key !== "}") : [];
      for (const node of nodes) additions.push({ node, around, list, followers });
    };
    let at = 0;
    for (const [index, item] of items.entries()) {
      let [to, inner]: [number, Addition[] | undefined] = [at, undefined];
      while (!inner && to < fresh.length) inner = grow(item, fresh[to++] as Node, around);
      if (!inner && mayLeave(item)) continue;
      if (!inner) return undefined;
      add(fresh.slice(at, to - 1), index);
      for (const addition of inner) additions.push(addition);
      at = to;
      if (item.children.length > 0) reached = Math.max(reached, fresh[to]?.from ?? 0);
    }
    add(fresh.slice(at), items.length);
    return additions;
  }

  const additions = grow(before, after, []);
  return { additions, reached };
}
