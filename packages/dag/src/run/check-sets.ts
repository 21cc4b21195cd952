import { isAbsolute } from "node:path";
import type { CheckSet } from "@dogged/core";
import { z } from "zod";
import { allNodes, type Workflow } from "../graph.js";

const texts = z.array(z.string()).optional();
const termsSchema = z.object({ checks: texts, hiddenChecks: texts, checkDir: z.string().optional() });
/** Where the specs of `prompt`, `verify` and `goal` nodes keep their checks. */
const specSchema = termsSchema.extend({
  check: z.string().optional(),
  options: termsSchema.optional(),
  request: termsSchema.optional(),
});

const known = new WeakMap<Workflow, CheckSet[]>();

/** The checks of all nodes: what is hidden from one agent of a workflow is hidden from all. */
export function checkSetsOf(workflow: Workflow): CheckSet[] {
  const sets =
    known.get(workflow) ??
    [...allNodes(workflow.graph)].flatMap(({ spec }): CheckSet[] => {
      const { check, options, request, ...own } = specSchema.safeParse(spec).data ?? {};
      const { checks = check ? [check] : [], hiddenChecks = [], checkDir } = { ...own, ...options, ...request };
      const files = hiddenChecks.length > 0 ? workflow.sources.filter((source) => isAbsolute(source)) : [];
      return checks.length + hiddenChecks.length > 0 ? [{ checks, hiddenChecks, directory: checkDir, files }] : [];
    });
  known.set(workflow, sets);
  return sets;
}
