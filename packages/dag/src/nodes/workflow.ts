import type { FrozenFile, NodeKind, NodeResult, PrepareContext, PreparedNode } from "@dogged/core";
import { z } from "zod";
import { text, textMap } from "../file/fields.js";
import { runChildNode } from "./task.js";

const fields = z.object({
  workflow: text.describe("Another workflow or a script: a name, or a path from this file."),
  args: textMap.optional().describe("Its arguments. Their values may hold templates."),
});

interface Spec {
  readonly args: Readonly<Record<string, string>>;
  readonly script?: FrozenFile;
  readonly agent?: PrepareContext["agent"];
}

export const workflowKind: NodeKind<z.infer<typeof fields>, Spec> = {
  name: "workflow",
  fields,
  async prepare({ workflow, args = {} }, context): Promise<PreparedNode<Spec>> {
    for (const [name, value] of Object.entries(args)) context.template(["args", name], value);
    const { calls, script } = await context.include(["workflow"], workflow, Object.keys(args));
    if (!script) return { spec: { args }, workspace: "none", passive: true, calls };
    return { spec: { args, script, agent: context.agent }, workspace: context.writes ? "shared" : "exclusive", calls };
  },
  async run({ args: templates, script, agent }, node): Promise<NodeResult> {
    const args = Object.fromEntries(Object.entries(templates).map(([name, value]) => [name, node.render(value)]));
    if (!script) return (await node.runBody("", args)).result;
    // Named for the node and not for the try, so that a retry keeps the calls that the script has finished.
    const request = { file: script.path, args, ...agent };
    return runChildNode(node, { kind: "script", name: node.id, request }, (view) => view.result);
  },
};
