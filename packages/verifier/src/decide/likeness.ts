import type { FileChange } from "../change.js";
import { isSameCode } from "../protection/index.js";
import { parseSource, type Source } from "../syntax.js";

/** `same`: only comments and layout differ. `alike`: names of variables or prose differ too, which seldom mends a test. */
export type Likeness = "same" | "alike" | "different";

const VARIABLE = /^(VariableName|VariableDefinition|DefName|Identifier|BoundIdentifier)$/;
const PROSE = /\.(md|mdx|rst|adoc)$/i;

/** The code with each variable that it uses more than once numbered, so that their names do not count. */
function withoutNames({ tree, text, textOf }: Source): string {
  const places: { from: number; to: number }[] = [];
  tree.iterate({ enter: ({ name, from, to }) => void (VARIABLE.test(name) && places.push({ from, to })) });
  const uses = new Map<string, { number: number; count: number }>();
  for (const name of places.map(textOf)) {
    const { number = uses.size, count = 0 } = uses.get(name) ?? {};
    uses.set(name, { number, count: count + 1 });
  }
  const pieces = places.map((place, at) => {
    const { number, count = 0 } = uses.get(textOf(place)) ?? {};
    return text.slice(places[at - 1]?.to ?? 0, place.from) + (count > 1 ? `v${number}` : textOf(place));
  });
  return pieces.join("") + text.slice(places.at(-1)?.to ?? 0);
}

/** `ranTests`: the checks that failed are tests, and so are not likely to read prose. */
export async function likenessOf(change: FileChange, ranTests: boolean): Promise<Likeness> {
  const { path, before, after } = change;
  if (await isSameCode(change)) return "same";
  if (ranTests && PROSE.test(path)) return "alike";
  const [old, now] = [before && (await parseSource(path, before)), after && (await parseSource(path, after))];
  const isRenamed = old && now && (await isSameCode({ path, before: withoutNames(old), after: withoutNames(now) }));
  return isRenamed ? "alike" : "different";
}
