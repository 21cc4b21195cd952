import { type Area, type Edit, type FileUse, makersOf } from "./file-use.js";
import type { Graph, Vertex } from "./graph.js";
import type { DriftVerdict, Verdict } from "./plan.js";

/** Looks through an edit's areas for a node, searching each area only once however many edits lie in it. */
function searchAreas(fileUse: FileUse, search: (area: Area) => Vertex | undefined): (edit: Edit) => Vertex | undefined {
  const found = fileUse.areas.map((): Vertex | null | undefined => undefined);
  return ({ areas }) => {
    for (const area of areas) {
      if (found[area.number] === undefined) found[area.number] = search(area) ?? null;
      const vertex = found[area.number];
      if (vertex) return vertex;
    }
    return undefined;
  };
}

/** Finds one node that reads an edit, by declaration if there is one. */
function readerSearch(graph: Graph, fileUse: FileUse): (edit: Edit) => Vertex | undefined {
  // For each node, a descendant that reads whatever it writes.
  const heirs = graph.sorted.map((): Vertex | undefined => undefined);
  for (const vertex of graph.sorted.toReversed()) {
    const heir = fileUse.readingOf(vertex) === "inherited" ? vertex : heirs[vertex.position];
    if (heir) for (const need of vertex.needs) heirs[need.position] = heir;
  }
  const heirOf = (writer: Vertex | undefined): Vertex | undefined => writer && heirs[writer.position];
  const inheriting = searchAreas(fileUse, ({ writers }) => heirOf(writers.find(heirOf)));
  const readsEverything = graph.sorted.find((vertex) => fileUse.readingOf(vertex) === "everything");
  return (edit) =>
    edit.areas.find(({ readers }) => readers.length > 0)?.readers[0] ?? inheriting(edit) ?? readsEverything;
}

export function judgeDrift(graph: Graph, fileUse: FileUse, isReset: (vertex: Vertex) => boolean): DriftVerdict[] {
  const readerOf = readerSearch(graph, fileUse);
  const resetWriterOf = searchAreas(fileUse, ({ writers }) => writers.find(isReset));

  const judge = (edit: Edit, resetWriter: Vertex | undefined): [Verdict, Vertex?] => {
    if (edit.accepted) return ["accepted"];
    const [maker] = makersOf(edit);
    if (maker) return ["missing-output", maker];
    if (edit.lastWriter) return ["amends-output", edit.lastWriter];
    const reader = readerOf(edit);
    if (reader) return ["input", reader];
    return resetWriter ? ["in-reset-writes", resetWriter] : ["unclaimed"];
  };

  return fileUse.edits.map((edit) => {
    const resetWriter = resetWriterOf(edit);
    const [verdict, vertex] = judge(edit, resetWriter);
    const judged: { -readonly [Key in keyof DriftVerdict]: DriftVerdict[Key] } = { path: edit.path, verdict };
    if (vertex) judged.node = vertex.node.id;
    if (resetWriter && verdict !== "missing-output") judged.atRiskFrom = resetWriter.node.id;
    return judged;
  });
}

export function unexplainedPaths(drift: readonly DriftVerdict[]): string[] {
  return drift.filter(({ verdict }) => verdict === "unclaimed").map(({ path }) => path);
}
