/** Whether one node needs another, through any number of others. */
export function ancestry(
  needs: ReadonlyMap<string, readonly string[]>,
  ranks: ReadonlyMap<string, number>,
): (node: string, ancestor: string) => boolean {
  // Remembered answers keep a long chain whose nodes all read the first one linear.
  const descendants = new Map<string, Set<string>>();
  return (node, ancestor) => {
    const known = descendants.get(ancestor) ?? new Set();
    const highest = ranks.get(ancestor) ?? Infinity;
    const seen = new Set([node]);
    for (const id of seen) {
      for (const need of needs.get(id) ?? []) {
        if (need === ancestor || known.has(need)) {
          if (id !== node || need !== ancestor) descendants.set(ancestor, known.add(node));
          return true;
        }
        if ((ranks.get(need) ?? 0) < highest) seen.add(need);
      }
    }
    return false;
  };
}
