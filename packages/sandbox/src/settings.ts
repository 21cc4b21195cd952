import { z } from "zod";

const list = z.array(z.string()).default([]);

const settingsSchema = z.object({
  allowWrite: list,
  denyRead: list,
  allowRead: list,
  allowDomains: list,
  allowEnv: list,
  allowUnixSockets: z.boolean().default(false),
});
/** The config's `sandbox:` key. Paths are absolute, or start at `~` or at a step's workspace. */
export type SandboxSettings = z.input<typeof settingsSchema>;
export type Settings = z.output<typeof settingsSchema>;

/** On a worker, those of the run and the worker's own both hold. */
export function joinSettings(...given: readonly unknown[]): Settings {
  const all = given.map((settings) => settingsSchema.parse(settings ?? {}));
  const joined = (key: Exclude<keyof Settings, "allowUnixSockets">): string[] => [
    ...new Set(all.flatMap((settings) => settings[key])),
  ];
  return {
    ...{ allowWrite: joined("allowWrite"), denyRead: joined("denyRead"), allowRead: joined("allowRead") },
    ...{ allowDomains: joined("allowDomains"), allowEnv: joined("allowEnv") },
    allowUnixSockets: all.some(({ allowUnixSockets }) => allowUnixSockets),
  };
}
