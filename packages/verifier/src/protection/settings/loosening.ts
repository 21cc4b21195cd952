// Whether one change of a setting is known to make a check less strict.
import { listed } from "@dogged/text";
import { type Difference, isTable } from "./differences.js";
import type { Sense } from "./rules.js";

/** Gives the words that complete a sentence about the setting, if the change loosens it. */
type Judge = (change: Difference, isNewFile: boolean) => string | undefined;

/** From the least to the most strict. */
const LEVELS = [
  /^(off|0|false|allow|none|skip)$/,
  /^(info|information|hint|silent|fast)$/,
  /^(warn|warning|1|basic)$/,
  /^(error|2|true|on|deny|forbid|standard|normal)$/,
  /^(strict|all)$/,
];
/** Nobody checks what is built or installed. */
const GENERATED =
  /^(\*\*\/|\.?\/|\^)?(node_modules|dist|build|out|coverage|vendor|target|\.?venv|\.git|\.tox|\.next|\.turbo|\.cache|__pycache__|\*\.min\.js|[\w-]+[-.]lock(\.\w+)?)[/*]{0,6}$/;
/** Removing one of these changes nothing while `strict` is on. */
const IMPLIED_BY_STRICT =
  /^(strict.+|alwaysStrict|noImplicit(Any|This)|useUnknown.*|disallow_(un|inc).*|check_untyped_defs|warn_(unused|return|redundant).*)$/;

function levelOf(value: unknown): number | undefined {
  const level = Array.isArray(value) ? value[0] : isTable(value) ? value.level : value;
  const rank = LEVELS.findIndex((names) => names.test(String(level).toLowerCase()));
  return rank < 0 ? undefined : rank;
}

const itemsOf = (value: unknown): string[] =>
  [value ?? []].flat().map((item) => (typeof item === "string" ? item : JSON.stringify(item)));
const only = (some: unknown, others: unknown): string[] => itemsOf(some).filter((i) => !itemsOf(others).includes(i));
const isOn = (value: unknown): boolean => value === true || value === 1;
const isNegated = (item: string): boolean => item.startsWith("!");
const folderOf = (pattern: string): string => pattern.replace(/^\.(\/|$)/, "").replace(/\/?[^/*]*\*.*|\/$/s, "");
const isWithin = (inner: string, outer: string): boolean =>
  folderOf(outer) === "" || `${folderOf(inner)}/`.startsWith(`${folderOf(outer)}/`);

function excluding(items: readonly string[]): string | undefined {
  const own = items.filter((item) => !GENERATED.test(item) && !/^(true|false)$/.test(item));
  return own.length > 0 ? `now leaves out ${listed(own)}` : undefined;
}

const covers: Judge = ({ was, is }, isNewFile) => {
  const [lost, gained] = [only(was, is).filter((item) => !isNegated(item)), only(is, was)];
  const negated = excluding(gained.filter(isNegated).map((item) => item.replace(/^!+/, "")));
  if (negated || is === undefined || isNewFile) return negated;
  const isSingleFile = (item: string): boolean => /^[^*]+\.\w+$/.test(item);
  if (was === undefined) return gained.every(isSingleFile) ? "now leaves out all other files" : undefined;
  const dropped = lost.filter((item) => !itemsOf(is).some((other) => isWithin(item, other)));
  // A folder in place of another may be its new name.
  const isNarrower = gained.every((item) => isSingleFile(item) || dropped.some((other) => isWithin(item, other)));
  const isRenamed = gained.length > 0 && dropped.every(isSingleFile);
  return dropped.length > 0 && isNarrower && !isRenamed ? `no longer covers ${listed(dropped)}` : undefined;
};

const requires: Judge = ({ keys, was, is }) => {
  const gained = only(is, was);
  const name = String(keys.at(-1));
  if (was === undefined && /^default.members$/.test(name)) return "now leaves out the other members";
  // A rule's code may give way to a prefix of it, and a preset to another.
  const lost = only(was, is).filter((item) => !gained.some((other) => other === "ALL" || item.startsWith(other)));
  return lost.length > 0 && !(name === "extends" && gained.length > 0) ? `no longer has ${listed(lost)}` : undefined;
};

const flags: Judge = ({ was, is }) => {
  const [old, now] = [was, is].map((value) =>
    itemsOf(value)
      .join(" ")
      .match(/(-[ADF]|--(allow|deny|forbid|cap-lints))[ =]?\S+/g),
  );
  const allows = (flag: string): boolean => /^-(A|-allow|-cap)/.test(flag);
  const [oldFlags, newFlags] = [old, now].map((found) => found?.map((flag) => flag.replace(/^(-\w) /, "$1")));
  const [gained, lost] = [only(newFlags, oldFlags).find(allows), only(oldFlags, newFlags).find((f) => !allows(f))];
  return gained ? `now has ${gained}` : lost && `no longer has ${lost}`;
};

const HARMLESS_OPTION = /^(--strict-\w+|-[qv]+|-r[a-zA-Z]+|--(tb|color|durations)=\w+|--verbose|--showlocals)$/;

const options: Judge = ({ was, is }) => {
  const [old = [], now = []] = [was, is].map((value) => itemsOf(value).flatMap((item) => item.match(/\S+/g) ?? []));
  const weighty = (words: string[]): string => words.filter((word) => !HARMLESS_OPTION.test(word)).join(" ");
  const isLessStrict = only(old, now).some((word) => word.startsWith("--strict"));
  return isLessStrict || weighty(old) !== weighty(now) ? "was changed" : undefined;
};

const JUDGES: Readonly<Record<Sense, Judge>> = {
  on: ({ keys, was, is, beside }) => {
    const name = String(keys.at(-1));
    const isDefault = /^(test|tests|doctest|harness|autotests|enabled|recommended)$/i.test(name);
    const isImplied = isDefault || (isOn(beside.strict) && IMPLIED_BY_STRICT.test(name));
    if (is === undefined) return isOn(was) && !isImplied ? "was removed" : undefined;
    return is === false || is === 0 ? "was turned off" : undefined;
  },
  off: ({ is }) => (isOn(is) ? "was turned on" : undefined),
  level: ({ was, is }) => {
    const [old, now] = [levelOf(was), levelOf(is)];
    if (is === undefined) return old !== undefined && old > 0 ? "was removed" : undefined;
    if (now === 0) return old === 0 ? undefined : "was turned off";
    return old !== undefined && now !== undefined && now < old ? "was given a lower severity" : undefined;
  },
  least: ({ was, is }) => {
    if (is === undefined) return Number(was) > 0 ? "was removed" : undefined;
    return is === 0 || Number(is) < Number(was) ? `was lowered to ${is}` : undefined;
  },
  most: ({ was, is }) => (Number(is) > Number(was) ? `was raised to ${is}` : undefined),
  exempts: ({ was, is }) =>
    excluding([...only(is, was).filter((item) => !isNegated(item)), ...only(was, is).filter(isNegated)]),
  requires,
  covers,
  flags,
  options,
  tolerates: ({ was = 0, is }) =>
    is !== undefined && !(Number(is) <= Number(was)) ? "now excuses a fault" : undefined,
  fixed: () => "was changed",
};

export const looseningOf = (sense: Sense, change: Difference, isNewFile: boolean): string | undefined =>
  JUDGES[sense](change, isNewFile);
