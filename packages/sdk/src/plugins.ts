import { builtInDrivers } from "@dogged/agents";
import type { Plugin } from "@dogged/core";
import { dagPlugin } from "@dogged/dag";
import { goalPlugin } from "@dogged/goal-loop";

export const builtInPlugins: readonly Plugin[] = [{ name: "agents", drivers: builtInDrivers }, goalPlugin, dagPlugin];
