// Tests that prove nothing.

import { isConstant } from "../assertions/literals.js";
import { callOf, holds, isComment, isCutShort, nodesIn, statementsOf } from "../assertions/nodes.js";
import { assertionsIn } from "../assertions/read.js";
import type { Code, Hit } from "./code.js";

/** Tests that are skipped, are empty, or assert only constants. One that calls anything may fail by an error. */
export function idleTests({ source, tests }: Code): Hit[] {
  const assertions = tests.length > 0 ? assertionsIn(source) : [];
  return tests.flatMap(({ name, node, body, mode }): Hit[] => {
    const hit = (says: string): Hit[] => [
      { code: "test-skipped", from: node.from, key: says, message: `The test "${name}" ${says}.` },
    ];
    if (mode === "skipped") return hit("is skipped, so it proves nothing");
    const constant = assertions.filter(
      ({ node: own, actual, expected }) =>
        holds(body, own) &&
        actual &&
        [actual, expected ?? actual].every((span) => isConstant(source, span)) &&
        nodesIn(own).every(
          (inner) =>
            isComment(inner) ||
            !holds(actual, inner) ||
            (!callOf(source, inner) && !/Name$|Identifier$/.test(inner.name)),
        ),
    );
    const isIdle = statementsOf(body).every(
      (one) =>
        one.name === "PassStatement" || constant.some(({ node: own }) => holds(one, own) && one.from === own.from),
    );
    return isIdle && mode === "runs" && !isCutShort(node) ? hit("checks nothing") : [];
  });
}
