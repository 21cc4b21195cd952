import { allNodes, nodesIn, valuesOf } from "../assertions/nodes.js";
import type { Source } from "../syntax.js";

const IMPORTS = new WeakMap<Source, ReadonlyMap<string, string>>();

function importsIn(source: Source): ReadonlyMap<string, string> {
  const imports =
    IMPORTS.get(source) ??
    new Map(
      allNodes(source)
        .filter(({ name }) => name === "ImportStatement" || name === "ImportDeclaration")
        .flatMap((statement) =>
          nodesIn(statement)
            .filter(({ name }) => name === "VariableName" || name === "VariableDefinition")
            .map((name) => [source.textOf(name), source.textOf(statement)] as const),
        ),
    );
  IMPORTS.set(source, imports);
  return imports;
}

const IMPORTING = /^\(?(?:require|await import|__import__|importlib\.import_module)\(/;

/** The text of the import that the first name of an expression comes from, if there is one. */
export function importOf(source: Source, expression: string): string | undefined {
  if (IMPORTING.test(expression)) return expression;
  const name = /^[\w$]+/.exec(expression)?.[0] ?? "";
  return (
    importsIn(source).get(name) ??
    valuesOf(source, name)
      .map(source.textOf)
      .find((value) => IMPORTING.test(value))
  );
}
