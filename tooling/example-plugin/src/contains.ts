import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { NodeKind, NodeResult, PreparedNode, StepType } from "@dogged/core/plugin";
import { z } from "zod";

const searchSchema = z.object({ file: z.string(), text: z.string() });
type Search = z.infer<typeof searchSchema>;

/** Reading a file is I/O, so it is a step: its result is recorded, and a resumed run does not read again. */
export const searchStep: StepType<Search, boolean> = {
  name: "example-search",
  input: searchSchema,
  result: z.boolean(),
  async run({ file, text }, { root }): Promise<boolean> {
    const path = join(root, file);
    return existsSync(path) && (await readFile(path, "utf8")).includes(text);
  },
};

const fields = z.object({ contains: z.string(), file: z.string() });

/** `contains: TEXT` with `file: PATH` succeeds if the file has the text. */
export const containsKind: NodeKind<z.infer<typeof fields>, Search> = {
  name: "contains",
  fields,
  prepare({ contains: text, file }, site): PreparedNode<Search> {
    site.template(["contains"], text);
    return { spec: { file, text }, workspace: "read" };
  },
  async run({ file, text: template }, node): Promise<NodeResult> {
    const text = node.render(template);
    if (await node.step(searchStep, { file, text })) return { status: "succeeded", output: text };
    return { status: "failed", reason: "not-found", message: `${file} does not contain ${JSON.stringify(text)}.` };
  },
};
