import type { TextFile } from "../change.js";
import { type Language, parseSource, type Source } from "../syntax.js";
import type { Assertion, AssertionReader } from "./assertion.js";
import { goAssertions } from "./go.js";
import { guardAssertion } from "./guards.js";
import { javascriptAssertions } from "./javascript.js";
import { allNodes, holds } from "./nodes.js";
import { pythonAssertions } from "./python.js";
import { rustAssertions } from "./rust.js";
import { testsIn } from "./tests.js";

const READERS: Readonly<Record<Language, (source: Source) => AssertionReader>> = {
  javascript: javascriptAssertions,
  python: pythonAssertions,
  go: goAssertions,
  rust: rustAssertions,
};

/** Parses a file without its byte order mark and carriage returns. Its lines keep their numbers. */
export function parseFile({ path, text }: TextFile): Promise<Source | undefined> {
  return parseSource(path, text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
}

/** In the order of the text. */
export function assertionsIn(source: Source): Assertion[] {
  const read = READERS[source.language](source);
  return allNodes(source).flatMap((node) => read(node) ?? guardAssertion(source, node) ?? []);
}

/**
 * The tests that a file declares, by their own names without suites, and how many assertions it holds. In Rust, only
 * those inside tests count. `undefined` for a language that cannot be parsed.
 */
export async function declaredTests(file: TextFile): Promise<{ names: string[]; assertions: number } | undefined> {
  const source = await parseFile(file);
  if (!source) return undefined;
  const tests = testsIn(source);
  const counts = ({ node }: Assertion): boolean =>
    source.language !== "rust" || tests.some(({ body }) => holds(body, node));
  return { names: tests.map(({ name }) => name), assertions: assertionsIn(source).filter(counts).length };
}
