import type { Plugin } from "@dogged/core";
import { containsKind, searchStep } from "./contains.js";
import { jsonLinesDriver } from "./json-lines.js";
import { stopLog } from "./stop-log.js";

const plugin: Plugin = {
  name: "example",
  drivers: [jsonLinesDriver],
  nodeKinds: [containsKind],
  stepTypes: [searchStep],
  observers: [stopLog],
};

export default plugin;
