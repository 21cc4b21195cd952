import type { ExtensionData } from "../contracts/events.js";
import type { Registry } from "../contracts/registry.js";
import type { RunExtension } from "../contracts/run-extension.js";
import type { RunState } from "../contracts/run-state.js";

/** The loaded extensions that a run has, each with its data. */
export function extensionsOf(
  { runExtensions }: Registry,
  { extended }: Pick<RunState, "extended">,
): { extension: RunExtension; data: unknown }[] {
  return runExtensions.flatMap((extension) => {
    const stored = extended?.[extension.name];
    return stored ? [{ extension, data: extension.data.parse(stored) }] : [];
  });
}

/** A patch as the journal holds it, where `undefined` would be lost. */
export function storedPatch(patch: object): ExtensionData[string] {
  return Object.fromEntries(Object.entries(patch).map(([field, value]) => [field, value ?? null]));
}

export function withPatches(known: ExtensionData | undefined, patches: ExtensionData): ExtensionData {
  const patched = Object.entries(patches).map(([name, patch]) => {
    const fields = Object.entries({ ...known?.[name], ...patch }).filter(([, value]) => value !== null);
    return [name, Object.fromEntries(fields)];
  });
  return { ...known, ...Object.fromEntries(patched) };
}
