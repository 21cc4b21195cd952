import type { Plugin } from "@dogged/core/plugin";
import { containsKind, searchStep } from "./contains.js";
import { jsonLinesDriver } from "./json-lines.js";
import { soakKind } from "./soak-kind.js";
import { excuse, settingsSchema, soak } from "./soak-operations.js";
import { stopLog } from "./stop-log.js";

const plugin: Plugin = {
  name: "example",
  config: settingsSchema,
  runKinds: [soakKind],
  operations: [soak, excuse],
  drivers: [jsonLinesDriver],
  nodeKinds: [containsKind],
  stepTypes: [searchStep],
  observers: [stopLog],
};

export default plugin;
