// What an edit of settings means: a known loosening is undone, and any other change to strictness is a concern.
import { posix } from "node:path";
import { listed } from "@dogged/text";
import type { FileChange } from "../../change.js";
import type { Finding, Protection } from "../../schema.js";
import { repairRunnerParts } from "../manifests.js";
import { usedScripts } from "../script-names.js";
import { firstChangedLine, plain } from "../text.js";
import { type Difference, differences, isTable, valueAt } from "./differences.js";
import { type SettingsFile, settingsFileAt } from "./files.js";
import { readSettings } from "./formats.js";
import { looseningOf } from "./loosening.js";
import { repairSettings } from "./repair.js";

interface Judged extends Difference {
  /** Absent for a concern. */
  readonly breach?: { readonly code: string; readonly words: string };
}

interface Context {
  readonly change: FileChange;
  readonly file: SettingsFile;
  readonly protection: Protection;
  readonly old: unknown;
}

/** With these, a script may depend on others that its command does not name. */
const RUNS_GRAPH = /^(turbo|nx)$/;
const CHECK_NAME = /test|lint|check|verify|cover/i;

const normalized = ({ keys }: Difference): string => keys.join(".").toLowerCase().replaceAll("-", "_");

/** `depth`: how many keys lead to the table. */
function judgeScript(difference: Difference, tool: string, depth: number, context: Context): Judged[] {
  const { tools = [], packageScripts, scriptNames } = context.protection;
  const isUsed = tools.includes(tool) || (tool === "npm" && packageScripts);
  // The scripts of a new package are the run's own work, but a new alias takes the place of a command.
  if (!isUsed || (context.change.before === undefined && tool !== "cargo")) return [];
  const found = valueAt(context.old, difference.keys.slice(0, depth));
  const [table, name] = [isTable(found) ? found : {}, String(difference.keys[depth])];
  const isAllUsed = scriptNames?.some((word) => RUNS_GRAPH.test(word)) ?? true;
  const used = usedScripts(table, [...(scriptNames ?? []), ...(isAllUsed ? Object.keys(table) : [])]);
  if (used.has(name))
    return [{ ...difference, breach: { code: "runner-changed", words: "is run by a check, and was changed" } }];
  return Object.hasOwn(table, name) && CHECK_NAME.test(name) ? [difference] : [];
}

/** The changes that bear on the checks. */
function judge(context: Context, now: unknown): Judged[] {
  const { change, file, old } = context;
  const all = differences(old, now);
  const isNew = change.before === undefined;
  // What is removed may have moved into the file that is now extended. A new variant counts only once it is named.
  const hasNewBase = all.some(({ keys, was, is }) => /^extends?$/.test(String(keys[0])) && !was && is);
  const isVariant = isNew && /^tsconfig\..+\.json$/.test(posix.basename(change.path));
  return all.flatMap((difference): Judged[] => {
    const key = normalized(difference);
    const section = file.sections.find(({ start }) => start.test(key));
    const start = section?.start.exec(key)?.[0];
    if (!section || start === undefined) return [];
    if ("scriptsOf" in section) return judgeScript(difference, section.scriptsOf, start.split(".").length - 1, context);
    const sense = section.rules.find(([pattern]) => pattern.test(key.slice(start.length)))?.[1];
    const isExcused = isVariant || (hasNewBase && difference.is === undefined);
    const words = sense && !isExcused ? looseningOf(sense, difference, isNew) : undefined;
    const code = sense === "fixed" || sense === "options" ? "runner-changed" : "check-loosened";
    return [words ? { ...difference, breach: { code, words } } : difference];
  });
}

function nameOf({ keys }: Difference, file: SettingsFile): string {
  const shown = file.format === "eslint" && keys[0] === "overrides" ? keys.slice(2) : keys;
  return `\`${shown.join(".")}\``;
}

/** The first new line that names the setting, or else the first that differs. */
function placeOf({ path, before = "", after }: FileChange, setting?: Difference): Pick<Finding, "path" | "line"> {
  if (after === undefined) return { path };
  const old = new Set(plain(before).split("\n"));
  const name = String(setting?.keys.at(-1));
  const at = plain(after)
    .split("\n")
    .findIndex((line) => line.includes(name) && !old.has(line));
  return { path, line: setting && at >= 0 ? at + 1 : firstChangedLine(before, after) };
}

export interface SettingsReview {
  readonly allowed: string | undefined;
  readonly breaches: Finding[];
  readonly concerns: Finding[];
}

async function reviewStrictness(
  change: FileChange,
  file: SettingsFile,
  protection: Protection,
): Promise<SettingsReview> {
  const { path, before, after } = change;
  const finding = (code: string, message: string, setting?: Difference): Finding => ({
    code,
    ...placeOf(change, setting),
    message,
  });
  if (after === undefined && file.isOwn)
    return {
      allowed: before,
      breaches: [finding("check-loosened", "A checker's settings were deleted.")],
      concerns: [],
    };
  const read = (text: string | undefined): Promise<unknown> => readSettings(file.format, path, text);
  const [old, now] = [await read(before), await read(after)];
  if (old === undefined || now === undefined) {
    const concern = finding("settings-changed", "These settings changed, and one of the two versions cannot be read.");
    return { allowed: after, breaches: [], concerns: now === undefined || file.isOwn ? [concern] : [] };
  }
  const context: Context = { change, file, protection, old };
  const breachesIn = (settings: unknown): Judged[] => judge(context, settings).filter(({ breach }) => breach);
  const breaches = breachesIn(now).flatMap(({ breach, ...setting }) =>
    breach ? [finding(breach.code, `${nameOf(setting, file)} ${breach.words}.`, setting)] : [],
  );
  const request = after !== undefined && { format: file.format, before: before ?? "", after, old, read, breachesIn };
  const allowed = breaches.length === 0 ? after : (request && (await repairSettings(request))) || before;
  const others = allowed === before ? [] : judge(context, await read(allowed));
  const names = others.filter(({ keys }) => keys[0] !== "program").map((setting) => nameOf(setting, file));
  const isNewOwn = before === undefined && allowed !== undefined && file.isOwn;
  const what = isNewOwn ? "are new, and may override others" : `changed${names.length > 0 ? `: ${listed(names)}` : ""}`;
  const concern = finding("settings-changed", `Settings that decide how strict a check is ${what}.`, others[0]);
  return { allowed, breaches, concerns: others.length > 0 || isNewOwn ? [concern] : [] };
}

export async function reviewSettings(change: FileChange, protection: Protection): Promise<SettingsReview> {
  const { path, before, after } = change;
  const file = settingsFileAt(path);
  const rest = repairRunnerParts(path, before, after);
  // Only pytest's keys are known well enough to let some changes of a runner's settings stay.
  if (file && rest !== after && after !== undefined && posix.basename(path) === "pyproject.toml") {
    const whole = await reviewStrictness(change, file, protection);
    if (whole.breaches.length === 0 && (await readSettings("toml", path, after))) return whole;
  }
  const message = "The part of this file that decides how the tests run was changed.";
  const breaches = rest === after ? [] : [{ code: "runner-changed", ...placeOf(change), message }];
  if (!file || rest === before) return { allowed: rest, breaches, concerns: [] };
  const review = await reviewStrictness({ path, before, after: rest }, file, protection);
  return { ...review, breaches: [...breaches, ...review.breaches] };
}
