import { invalidRole, limitNamed, type Settings } from "./role-settings.js";

const SETTING = /^([ \t>{]*)(?:<!-- *)?["']?([\w-]+)["']? *[:=] *(.*)/;
const RULE = /^[-+*=~_\u2013\u2014]+$/;

/**
 * Throws if the instructions hold a limit that the front matter lacks: one that follows a title or a comment, lies
 * between other marks than `---`, or is in a second block. Code and indented text are examples, unless they look like the file's only front matter.
 */
export function assertNoStraySetting(file: string, text: string, body: string, given: Settings | undefined): void {
  if (given?.access) return;
  const firstLine = text.slice(0, text.lastIndexOf(body)).split("\n").length;
  let openCode = "";
  let followsRule = false;
  let isFirstParagraph = true;
  for (const [index, line] of body.split("\n").entries()) {
    const mark = /^(?:`{3,}|~{3,})/.exec(line.trim())?.[0] ?? "";
    if (openCode === "") openCode = mark;
    else if (line.trim() === mark && mark.startsWith(openCode)) openCode = "";
    if (RULE.test(line.trim())) followsRule = true;
    else if (line.trim() === "" && !openCode) [followsRule, isFirstParagraph] = [false, false];
    const [, indent, written = "", value = ""] = SETTING.exec(line) ?? [];
    const key = limitNamed(written);
    const isExample = (openCode || indent) && (given || !(followsRule || isFirstParagraph));
    if (!key || isExample || given?.[key] !== undefined) continue;
    // "Tools: prefer grep" is a sentence.
    if (/^[A-Z]/.test(written) && !followsRule && !/^(?:read-only|none)$/i.test(value.trim())) continue;
    const where = given ? "below its front matter" : "in its instructions, as the file does not begin with `---`";
    const hint =
      "Put the settings between two lines of `---` at the very top. If that line is no setting, give `access` there.";
    throw invalidRole(file, `"${written}" on line ${firstLine + index} would have no effect. It is ${where}.`, hint);
  }
}
