// Calls that assert through a helper or a macro of the project, whatever its name.
import type { Addition } from "./align.js";
import { FUNCTION, namesBoundBy } from "./names.js";
import { descendants, type Node } from "./node.js";

const CALL = /^(CallExpr(ession)?|MacroInvocation)$/;
const WRAPPER = /^(Expr(ession)?Statement|AwaitExpression|TryExpression|AttributeItem)$/;
const OWN_OBJECT = /^(self|this|s|suite)$/;
/** How many helpers may lie between a test and its assertion. */
const DEEPEST = 3;

/** The name by which a call finds a function of its own file, or a method of its own test class. */
function calledName({ type, children: [callee] }: Node): string | undefined {
  if (!CALL.test(type) || !callee) return undefined;
  const [owner, ...rest] = callee.children;
  return !owner ? callee.key : OWN_OBJECT.test(owner.key) ? rest.at(-1)?.key : undefined;
}

const calls = (node: Node, names: ReadonlySet<string | undefined>): boolean =>
  descendants(node).some((each) => names.has(calledName(each)));

function definedName(node: Node): string | undefined {
  if (node.type === "MethodDecl") return node.children.find(({ type }) => type === "FieldName")?.key;
  const isDefinition = [node, node.children.at(-1)].some((each) => each && FUNCTION.test(each.type));
  return isDefinition || node.type === "MacroDefinition" ? namesBoundBy(node)[0] : undefined;
}

/** Whether a node calls a function or a macro of the file that asserts, or declares a test. */
export function callsHelper(root: Node, asserts: (node: Node) => boolean): (node: Node) => boolean {
  const definitions = descendants(root).filter((node) => definedName(node) !== undefined);
  const names = new Set(definitions.filter(asserts).map(definedName));
  for (let depth = 1; depth < DEEPEST; depth++)
    for (const node of definitions)
      if (!names.has(definedName(node)) && calls(node, names)) names.add(definedName(node));
  return (node) => calls(node, names);
}

function calleeOf(statement: Node | undefined): string | undefined {
  let node = statement;
  while (node && WRAPPER.test(node.type)) node = node.children.findLast(({ children }) => children.length > 0);
  return node && CALL.test(node.type) ? node.children[0]?.key : undefined;
}

/** A test that shows no assertion has one in its last call, whose helper is in another file. */
export function repeatsLastCall({ node, list }: Addition): boolean {
  const callee = calleeOf(node);
  return callee !== undefined && callee === calleeOf(list.children.findLast(({ key }) => key !== "}"));
}
