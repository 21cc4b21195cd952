import { builtInDrivers, opencodeSessionDriver } from "@dogged/agents";
import type { Plugin } from "@dogged/core";
import { dagPlugin } from "@dogged/dag";
import { goalPlugin } from "@dogged/goal-loop";
import { scriptPlugin } from "@dogged/script";

export const builtInPlugins: readonly Plugin[] = [
  { name: "agents", drivers: [...builtInDrivers, opencodeSessionDriver] },
  goalPlugin,
  dagPlugin,
  scriptPlugin,
];
