import { DoggedError } from "@dogged/errors";

export type Operator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=";

export type Expression =
  | { readonly type: "literal"; readonly value: string | number | boolean | null }
  | { readonly type: "path"; readonly path: readonly string[] }
  | { readonly type: "not"; readonly operands: readonly [Expression] }
  | { readonly type: "binary"; readonly operator: Operator; readonly operands: readonly [Expression, Expression] }
  | { readonly type: "call"; readonly name: string; readonly operands: readonly Expression[] };

const LONGEST_EXPRESSION = 2000;
/** It bounds how deep parsing and evaluation recurse. */
const MOST_TOKENS = 400;

const TOKEN =
  /\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?(?![\w-])|\.?\w[\w-]*|[=!<>]=|&&|\|\||[!<>()[\],])/sy;
const WORDS = new Map(Object.entries({ and: "&&", or: "||", not: "!" }));
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t" };
const LEVELS: readonly (readonly Operator[])[] = [["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">="]];

export function invalidExpression(message: string): DoggedError {
  return new DoggedError("invalid-expression", message, { hint: "See docs/dags.md, under Expressions." });
}

function tokensOf(source: string): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < source.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(source)?.[1];
    if (token === undefined) {
      const [first] = source.slice(at).trim();
      const advice = first === "=" ? " Compare with ==." : /["']/.test(first ?? "") ? " The quote is not closed." : "";
      throw invalidExpression(`\`${source}\` has an unexpected ${first}.${advice}`);
    }
    tokens.push(WORDS.get(token) ?? token);
  }
  return tokens;
}

function literalOf(token: string): Extract<Expression, { type: "literal" }> | undefined {
  if (/^["']/.test(token)) {
    const value = token.slice(1, -1).replace(/\\(.)/gs, (_, letter: string) => ESCAPES[letter] ?? letter);
    return { type: "literal", value };
  }
  if (/^-?\d+(\.\d+)?$/.test(token)) return { type: "literal", value: Number(token) };
  return /^(true|false|null)$/.test(token) ? { type: "literal", value: JSON.parse(token) } : undefined;
}

/** Throws `invalid-expression`. */
export function parseExpression(text: string): Expression {
  const source = text.trim();
  if (source === "") throw invalidExpression("The expression is empty.");
  if (source.length > LONGEST_EXPRESSION) {
    throw invalidExpression(`An expression may have ${LONGEST_EXPRESSION} characters at most.`);
  }
  const tokens = tokensOf(source).reverse();
  if (tokens.length > MOST_TOKENS)
    throw invalidExpression(`An expression may have ${MOST_TOKENS} words and signs at most.`);
  const unexpected = (token: string | undefined): DoggedError =>
    invalidExpression(
      token === undefined ? `\`${source}\` ends too early.` : `\`${source}\` has an unexpected ${token}.`,
    );
  const accept = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const expect = (token: string): void => {
    if (!accept(token)) throw unexpected(tokens.at(-1));
  };

  function path(root: string): Expression {
    const keys = [root];
    for (;;) {
      if (tokens.at(-1)?.startsWith(".")) keys.push(String(tokens.pop()).slice(1));
      else if (accept("[")) {
        const token = tokens.pop();
        const key = literalOf(token ?? "");
        if (!key) throw unexpected(token);
        keys.push(String(key.value));
        expect("]");
      } else return { type: "path", path: keys };
    }
  }

  function operand(): Expression {
    if (accept("!")) return { type: "not", operands: [operand()] };
    if (accept("(")) {
      const inner = level(0);
      expect(")");
      return inner;
    }
    const token = tokens.pop();
    const literal = literalOf(token ?? "");
    if (literal) return literal;
    if (token === undefined || !/^[A-Za-z_]/.test(token)) throw unexpected(token);
    if (!accept("(")) return path(token);
    const operands = [level(0)];
    while (accept(",")) operands.push(level(0));
    expect(")");
    return { type: "call", name: token, operands };
  }

  function level(depth: number): Expression {
    const operators = LEVELS[depth];
    if (!operators) return operand();
    let left = level(depth + 1);
    for (let operator = operators.find(accept); operator; operator = operators.find(accept)) {
      left = { type: "binary", operator, operands: [left, level(depth + 1)] };
    }
    return left;
  }

  const expression = level(0);
  if (tokens.length > 0) throw unexpected(tokens.at(-1));
  return expression;
}

/** The expression and everything inside it. */
export function partsOf(expression: Expression): Expression[] {
  return [expression, ...("operands" in expression ? expression.operands.flatMap(partsOf) : [])];
}
