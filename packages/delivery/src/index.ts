import type { Plugin } from "@dogged/core";
import { forgeSettingsSchema } from "@dogged/forge";
import { deliveryExtension } from "./extension.js";
import { watchStep } from "./follow-up/watch-step.js";
import { settingsSchema } from "./options.js";
import { fetchStep, pushStep } from "./remote/git-remote.js";
import { issueSource } from "./remote/issues.js";
import { pullRequestStep, replyStep } from "./remote/pull-request.js";
import { ship } from "./ship.js";
import { takeChangesStep } from "./to-branch.js";

export type { DeliveryView } from "./extension.js";
export type { DeliveryOptions, DeliverySettings } from "./options.js";

const operations = [ship] as const;

/** Gives runs of every kind the options `branch`, `base`, `pr` and `followUp`, and brings `ship`. */
export const deliveryPlugin: Plugin & { readonly operations: typeof operations } = {
  name: "delivery",
  config: settingsSchema,
  runExtensions: [deliveryExtension],
  stepTypes: [takeChangesStep, pushStep, fetchStep, pullRequestStep, replyStep, watchStep],
  operations,
};

/** The config's `forge`, and the forge's issues as a source of tasks. */
export const forgePlugin: Plugin = {
  name: "forge",
  config: forgeSettingsSchema,
  provides: { taskSources: [issueSource] },
};
