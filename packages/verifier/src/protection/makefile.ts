// Whether an edit of a Makefile leaves what the checks run as it was.
import { plain } from "./text.js";

const MAKEFILE = /(^|\/)(GNU)?makefile$|\.mk$/i;
const RULE = /^([\w][\w./-]*) *:(?![:=])[^=]*$/;
const VARIABLE = /^(\w+) *[:?]?= /;
/** Make, or the programs that it starts, may read these without the file naming them. */
const AMBIENT = /SHELL|MAKE|PATH|FLAGS|OPTIONS|OPTS|ENV|^(CC|CXX|CI|GO\w*|PY\w*|NODE\w*|CARGO\w*|RUST\w*)$/i;

const linesOf = (text: string): string[] =>
  plain(text)
    .replaceAll("\\\n", " ")
    .split("\n")
    .filter((line) => line.trim() !== "" && !line.startsWith("#"));

const isPhony = (line: string): boolean => line.startsWith(".PHONY:");

/** `used` are the words that the checks give to their tools. The first rule is the default, so it must stay first. */
export function onlyGainsTargets(path: string, before: string, after: string, used: readonly string[]): boolean {
  if (!MAKEFILE.test(path)) return false;
  const taken = new Set([...plain(before).split(/[^\w./-]+/), ...used, "test", "check", "lint"]);
  const old = linesOf(before).filter((line) => !isPhony(line));
  let [found, gained, isNewRule, hasOldRule] = [0, 0, false, false];
  for (const line of linesOf(after).filter((each) => !isPhony(each))) {
    const isRecipe = line.startsWith("\t");
    if (isRecipe && isNewRule) continue;
    isNewRule = false;
    if (line === old[found]) {
      found++;
      hasOldRule ||= RULE.test(line);
      continue;
    }
    const [target, variable] = [RULE.exec(line)?.[1], VARIABLE.exec(line)?.[1]];
    const name = target ?? variable;
    // In the middle of an old recipe, a new rule would take the rest of it.
    if (name === undefined || taken.has(name) || old[found]?.startsWith("\t") || /\$[({](shell|eval)/.test(line))
      return false;
    if (target ? !hasOldRule : AMBIENT.test(name)) return false;
    isNewRule = target !== undefined;
    gained += Number(isNewRule);
  }
  const phony = (text: string): string[] => linesOf(text).flatMap((line) => (isPhony(line) ? line.split(/\s+/) : []));
  return found === old.length && gained > 0 && phony(before).every((name) => phony(after).includes(name));
}
