import type { Plugin } from "@dogged/core";
import { type Operation, operationOf } from "./operation.js";
import { commonOperations } from "./operations/index.js";
import { resumeWith } from "./operations/resume.js";

/** The operations of `plugins`, and those that apply to every run. */
export function operationsOf(plugins: readonly Plugin[]): Operation[] {
  const extensions = plugins.flatMap(({ runExtensions = [] }) => runExtensions);
  const brought = plugins.flatMap((plugin) =>
    (plugin.operations ?? []).map((own) => operationOf(own, plugin, extensions)),
  );
  const common = [resumeWith(brought.map(({ definition }) => definition)), ...commonOperations];
  return [...brought, ...common.map((definition) => operationOf(definition))];
}
