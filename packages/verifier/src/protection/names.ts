// The names that code defines and uses, as far as the syntax tells.
import { descendants, type Node } from "./node.js";

const DEFINITION = /^(VariableDefinition|DefName|BoundIdentifier)$/;
const USE = /^(VariableName|Identifier|TypeIdentifier)$/;
const ASSIGNMENT = /^(AssignStatement|UpdateStatement|AssignmentExpression|Assignment)$/;
const WRAPPER = /^(DecoratedStatement|AttributeItem|ExportDeclaration|ExpressionStatement|VarSpec|ConstSpec)$/;
const PATTERN = /^(\w+Pattern|PatternProperty|TupleExpression)$/;
export const FUNCTION: RegExp =
  /^(Function(Declaration|Expression|Definition|Decl|Literal|Item)|Method(Declaration|Decl)|ArrowFunction|ClosureExpression)$/;

/** What stands to the left of an assignment. */
export function targetsOf(statement: Node): Node[] {
  const [first] = statement.children;
  const node = statement.type === "ExpressionStatement" && first ? first : statement;
  if (node.type === "DeleteStatement") return node.children.slice(1);
  if (!ASSIGNMENT.test(node.type)) return [];
  return node.children.slice(
    0,
    Math.max(
      0,
      node.children.findLastIndex(({ key }) => /^[^\w("]{0,3}=$/.test(key)),
    ),
  );
}

/** The names that a statement defines or assigns to, in the scope where it stands. */
export function namesBoundBy(node: Node): string[] {
  if (node.type === "Import") return node.binds === undefined ? [] : [node.binds];
  if (/^(Function|Class)Definition$|^MacroDefinition$/.test(node.type))
    return node.children.flatMap(({ type, key }) => (USE.test(type) ? [key] : [])).slice(0, 1);
  const assigned = targetsOf(node).flatMap((target) => (PATTERN.test(target.type) ? target.children : [target]));
  return [
    ...assigned.filter(({ type }) => USE.test(type)).map(({ key }) => key),
    ...node.children.flatMap((child) => {
      if (DEFINITION.test(child.type)) return [child.key];
      const isInner = PATTERN.test(child.type) || /^(Var|Const)Spec$/.test(child.type);
      return isInner || (WRAPPER.test(node.type) && node.type !== "ExpressionStatement") ? namesBoundBy(child) : [];
    }),
  ];
}

export function namesUsedIn(node: Node): Set<string> {
  return new Set(descendants(node).flatMap(({ type, key }) => (USE.test(type) ? [key] : [])));
}

/** Every name that is defined anywhere inside. */
export function namesDefinedIn(node: Node): Set<string> {
  const isPythonBinding = (parent: Node, at: number): boolean =>
    parent.type === "ParamList" ||
    /^(as|for)$/.test(parent.children[at - 1]?.key ?? "") ||
    /^(=|in)$/.test(parent.children[at + 1]?.key ?? "");
  return new Set(
    descendants(node).flatMap((each) => [
      ...namesBoundBy(each),
      ...each.children.flatMap(({ type, key }, at) =>
        type === "VariableName" && isPythonBinding(each, at) ? key : [],
      ),
    ]),
  );
}
