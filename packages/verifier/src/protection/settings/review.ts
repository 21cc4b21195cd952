import type { FileChange } from "../../change.js";
import type { Finding, Protection } from "../../schema.js";
import { repairManifest } from "../manifests.js";

export async function reviewSettings(
  { path, before, after }: FileChange,
  protection: Protection,
): Promise<{ allowed: string | undefined; breaches: Finding[] }> {
  const allowed = repairManifest(path, before, after, protection.packageScripts && before !== undefined);
  const message = "The part of this file that decides how the checks run was changed.";
  return { allowed, breaches: allowed === after ? [] : [{ code: "runner-changed", path, message }] };
}
