import type { Plugin } from "@dogged/core";
import { advisers } from "./environment.js";
import { scheduleOperations } from "./schedule-operations.js";
import { type ServiceSettings, serviceOperations, settingsSchema } from "./service-operations.js";

export type { ServiceStatus } from "./install.js";
export type { FiringView, ScheduleView } from "./schedules.js";
export type { ServiceSettings };

const operations = [...serviceOperations, ...scheduleOperations] as const;

/** Brings the commands `service` and `schedule`, and the config's `service` key. */
export const servicePlugin: Plugin<ServiceSettings> & { readonly operations: typeof operations } = {
  name: "service",
  config: settingsSchema,
  operations,
  configure: (_config, { env }) => ({ observers: advisers(env) }),
};
