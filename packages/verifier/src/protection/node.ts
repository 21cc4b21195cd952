export interface Node {
  readonly type: string;
  /** Equal for equal code. */
  readonly key: string;
  readonly children: readonly Node[];
  readonly from: number;
  readonly to: number;
  /** The name that an import brings in. */
  readonly binds?: string | undefined;
}

export function nodeOf(type: string, children: readonly Node[], { from, to }: Pick<Node, "from" | "to">): Node {
  return { type, key: `(${type} ${children.map(({ key }) => key).join(" ")})`, children, from, to };
}

/** The node and all below it, but nothing below those at which `stops`. */
export function descendants(node: Node, stops: (node: Node) => boolean = () => false): Node[] {
  const found = [node];
  for (const each of found) if (!stops(each)) for (const child of each.children) found.push(child);
  return found;
}
