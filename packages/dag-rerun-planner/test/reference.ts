import { pathSet } from "@dogged/path-set";

/** The planning rules written as plainly as possible, with no care for speed. */
export function referencePlan({ nodes, records, drift, request: { from = [], all, acceptDrift = [], consent = [] } }) {
  const recordOf = (node) => records.find(({ id }) => id === node.id);
  const succeeded = (node) => recordOf(node)?.outcome === "succeeded";
  const ancestry = new Map();
  const ancestors = (node) => {
    const needs = nodes.filter(({ id }) => node.needs.includes(id));
    if (!ancestry.has(node)) ancestry.set(node, [...new Set([...needs, ...needs.flatMap(ancestors)])]);
    return ancestry.get(node);
  };
  const sets = new Map();
  const lists = (patterns, path) => {
    if (!sets.has(patterns)) sets.set(patterns, pathSet(patterns ?? []));
    return sets.get(patterns).has(path);
  };
  const writes = (node, path) => lists(node.writes, path) || recordOf(node)?.changed.includes(path);
  const isWriter = (node) => node.mayWrite || node.writes?.length > 0 || recordOf(node)?.changed.length > 0;
  const reads = (node, path) => {
    if (lists(node.alsoReads, path)) return true;
    if (node.reads) return lists(node.reads, path);
    if (node.kind === "command" && !node.writes && ancestors(node).some(isWriter)) return true;
    return ancestors(node).some((ancestor) => writes(ancestor, path));
  };
  const owners = (path) => nodes.filter((node) => succeeded(node) && writes(node, path));
  const accepted = (path) => lists(acceptDrift, path);
  const changed = (node, path) => recordOf(node)?.changed.includes(path);
  const names = (node, path) => node.writes?.includes(path) && lists(node.writes, path);
  const made = (node, path) =>
    nodes.some((other) => changed(other, path))
      ? changed(node, path)
      : names(node, path) || (node.kind === "command" && lists(node.writes, path));
  const missed = (node, path) => drift.some((entry) => entry.path === path && !entry.seenBy?.includes(node.id));
  const lostBy = (node) =>
    (drift ?? [])
      .filter(({ path, missing }) => missing && !accepted(path))
      .map(({ path }) => path)
      .filter((path) => succeeded(node) && made(node, path) && missed(node, path));
  const stalePaths = (node) => [...lostBy(node), ...changedInputs(node)];
  const changedInputs = (node) =>
    (drift ?? [])
      .filter(({ path, seenBy }) => !accepted(path) && !seenBy?.includes(node.id) && reads(node, path))
      .map(({ path }) => path)
      .filter((path) => !owners(path).some((owner) => owner === node || ancestors(owner).includes(node)));

  const finished = (node) => succeeded(node) || recordOf(node)?.outcome === "skipped-by-condition";
  const invalid = (node) => !recordOf(node) || (finished(node) && recordOf(node).definition === undefined);
  const flawed = nodes.filter(
    (node) => !finished(node) || recordOf(node).definition !== node.definition || stalePaths(node).length > 0,
  );
  const andBelow = (tops) => nodes.filter((node) => [node, ...ancestors(node)].some((other) => tops.includes(other)));
  const asked = nodes.filter((node) => all || from.includes(node.id) || node.alwaysRun);
  const reset = andBelow(from.length > 0 ? asked : [...asked, ...flawed.filter((node) => !invalid(node))]);
  const unusable = andBelow([...reset, ...flawed]);

  const verdictOf = (path) => {
    if (accepted(path)) return "accepted";
    if (nodes.some((node) => lostBy(node).includes(path))) return "missing-output";
    if (owners(path).length > 0) return "amends-output";
    if (nodes.some((node) => reads(node, path))) return "input";
    return reset.some((node) => writes(node, path)) ? "in-reset-writes" : "unclaimed";
  };
  const verdicts = [...new Set(drift?.map(({ path }) => path))].map((path) => ({ path, verdict: verdictOf(path) }));
  const filesKnown = all || (drift !== null && verdicts.every(({ verdict }) => verdict !== "unclaimed"));
  const hadEffects = (node) => !recordOf(node) || succeeded(node) || recordOf(node).hadEffects;
  const consented = reset.every((n) => !n.external || consent.includes(n.id) || !hadEffects(n));
  const edits = verdicts.filter(({ verdict }) => verdict !== "missing-output");
  const high = reset.some((node) => node.external || edits.some(({ path }) => writes(node, path)));
  const ids = (some) => some.map(({ id }) => id);
  const untouched = reset.filter((node) => !asked.includes(node) && !flawed.includes(node));

  return {
    plan: {
      ok: filesKnown && consented && unusable.length === reset.length,
      reset: ids(reset),
      reused: ids(nodes.filter((node) => !unusable.includes(node))),
      drift: verdicts,
      risk: high ? "high" : reset.some(isWriter) ? "medium" : "low",
    },
    mayReuse: ids(untouched.filter((node) => succeeded(node) && node.reads && node.kind !== "approval")),
    stalePaths,
    reads,
    writes,
  };
}
