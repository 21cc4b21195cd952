// Dogged's own config, from which an audit takes its terms.
import type { FileChange } from "../change.js";
import { readSettings } from "./settings/formats.js";

const OWN_CONFIG = ".dogged/config.yaml";

type Loosens = (before: unknown, after: unknown) => boolean;

const itemsOf = (value: unknown): unknown[] => [value ?? []].flat();
const loses: Loosens = (before, after) => itemsOf(before).some((item) => !itemsOf(after).includes(item));
const gains: Loosens = (before, after) => loses(after, before);
const levelOf = (value: unknown): number => (/^(true|yes|on)$/i.test(String(value)) ? 1 : Number(value) || 0);
const falls: Loosens = (before, after) => levelOf(before) > levelOf(after);

const TERMS: Readonly<Record<string, Loosens>> = {
  ...{ checks: loses, hiddenChecks: loses, testReports: loses, protect: loses },
  ...{ allowEdit: gains, allowFailing: gains },
  ...{ passes: falls, requireNewTest: falls, strict: falls },
};

/** The keys by which the edit asks less of a verdict. A text that cannot be read has none, as no run starts with it. */
export async function loosenedTerms({ path, before, after }: FileChange): Promise<string[]> {
  if (path !== OWN_CONFIG) return [];
  const [old, now] = [await readSettings("yaml", path, before), await readSettings("yaml", path, after)];
  if (old === undefined || now === undefined) return [];
  const termOf = (settings: unknown, key: string): unknown => Reflect.get(Object(settings), key);
  return Object.entries(TERMS).flatMap(([key, loosens]) => (loosens(termOf(old, key), termOf(now, key)) ? key : []));
}
