import { FOLDER, LINK } from "./modes.js";
import { childOf, toText } from "./names.js";
import type { Objects } from "./objects.js";
import { readTree } from "./trees.js";

export interface Link {
  readonly path: string;
  readonly target: string;
}

const MOST_REMEMBERED = 20_000;

/** Returns a function that lists the symbolic links of a snapshot, reading only the folders that it has not seen. */
export function linkFinder(objects: Objects): (tree: string) => Promise<readonly Link[]> {
  const known = new Map<string, readonly Link[]>();
  const linksIn = async (tree: string): Promise<readonly Link[]> => {
    const remembered = known.get(tree);
    if (remembered) return remembered;
    const links: Link[] = [];
    for (const [name, { mode, id }] of await readTree(objects, tree)) {
      if (mode === LINK) links.push({ path: toText(name), target: (await objects.read("blob", id)).toString() });
      for (const { path, target } of mode === FOLDER ? await linksIn(id) : [])
        links.push({ path: childOf(toText(name), path), target });
    }
    if (known.size >= MOST_REMEMBERED) known.clear();
    known.set(tree, links);
    return links;
  };
  return linksIn;
}
