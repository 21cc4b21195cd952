import { builtInDrivers, opencodeSessionDriver } from "@dogged/agents";
import { backlogPlugin } from "@dogged/backlog";
import { clusterPlugin } from "@dogged/cluster";
import type { Plugin } from "@dogged/core";
import { dagPlugin } from "@dogged/dag";
import { deliveryPlugin, forgePlugin } from "@dogged/delivery";
import { goalPlugin } from "@dogged/goal-loop";
import { scriptPlugin } from "@dogged/script";

import { servicePlugin } from "@dogged/service";
import { sandboxPlugin } from "./sandbox.js";

const agentsPlugin: Plugin = { name: "agents", drivers: [...builtInDrivers, opencodeSessionDriver] };
const plugins = [
  agentsPlugin,
  goalPlugin,
  dagPlugin,
  scriptPlugin,
  backlogPlugin,
  deliveryPlugin,
  forgePlugin,
  clusterPlugin,
  servicePlugin,
  sandboxPlugin,
] as const;

export type BuiltInPlugin = (typeof plugins)[number];
export const builtInPlugins: readonly Plugin[] = plugins;
