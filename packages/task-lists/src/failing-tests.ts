const any = (...patterns: readonly string[]): RegExp => new RegExp(patterns.join("|"), "im");

/** Tells tests that fail for now from tests of something that fails. */
const FOR_NOW = String.raw`(?:first|initially|at first|for now|until|at this (?:point|stage)|before (?:\w+ ){0,3}impl)`;
const ENDS = String.raw`(?= ?(?:$|[.,;:()!—–-])| ${FOR_NOW}| (?:before|because|since|now)\b)`;
const TESTS = String.raw`(?:tests?|specs?)\b`;
const THEY = `(?:they|them|these|${TESTS})`;

const MEANT_TO_FAIL = any(
  String.raw`(?:^|\b(?:writ(?:e|ing)|add|create|author|commit) )(?:(?:an?|the|some|new|one|two|\d+) ){0,2}(?:failing|red) (?:[\w-]+ ){0,3}${TESTS}`,
  String.raw`(?<!\bno )\b${THEY} (?:(?:that|which|all) )?(?:must|should|will|(?:are|is) (?:expected|meant) to) (?:be written and )?(?:all |initially )?(?:fail|be red)${ENDS}`,
  String.raw`\b(?:ensure|verify|confirm|make sure|watch|see|expected:) (?:that )?(?:all |the |new ){0,2}(?:it|${THEY}) (?:all )?fails?${ENDS}`,
  String.raw`(?<!not |never )\bfail(?:s|ing)? ${FOR_NOW}`,
  String.raw`\((?:must|should|will|expected to|meant to) fail\)|\(failing\)`,
  String.raw`\btdd[ :(,-]{1,3}red\b(?!.{1,5}green)|(?:^|[(:] ?|^- )red (?:phase|first|step|stage)\b|[([（]red[)\]）,:]|^red ?[:—–-] `,
  String.raw`\bwrit(?:e|ten) (?:\w+ ){0,2}tests first\b|^(?:phase [\d.]+: )?(?:\w+ )?tests first\b`,
  "[写加]失败的?测试|失敗するテスト",
);
const NAMES_TESTS = any(
  String.raw`(?<![\w/.-])${TESTS}(?![/.]\w)`,
  String.raw`\btdd\b|\bred phase\b|^\W?red[\]):]`,
  "测试|テスト",
);
const ONLY_TESTS = any(String.raw`^(?:phase [\d.]+: |[\d.]+ )?(?:[\w-]+ ){0,2}${TESTS}`, "^(?:测试|テスト)");
/** The task writes the code too, or is the one that mends the tests. */
const MAKES_THEM_PASS = any(
  String.raw`^(?:\[\w+\] ){0,3}(?:fix|repair|mend|refactor|investigate|debug|remove|delete|skip|green|(?:re-?)?implement(?! (?:[\w-]+ ){0,2}${TESTS}(?:$| (?:for|in|of|that)\b)))\b`,
  String.raw`\b(?:then|and) (?:implement|fix)\b|\bwith (?:[\w-]+ )?tests\b`,
  String.raw`(?<!\b(?:will|must not|do not|don't) )\b(?:make|get|turn) (?:\S+ ){1,5}(?:pass|passing|green)\b`,
  "全绿",
);

const MAX_WORDS_READ = 20_000;

const plain = (text: string): string =>
  text
    .slice(0, MAX_WORDS_READ)
    .replace(/[^\S\n]+/g, " ")
    .replace(/[*`]|\b_|_\b/g, "");

interface Words {
  readonly title: string;
  readonly details: readonly string[];
  readonly section: readonly string[];
  readonly notes: readonly string[];
}

/**
 * Gives a function that tells whether a task writes tests that are meant to fail. A wrong yes would excuse a real
 * failure, so the task must be about tests, and the list must say that they fail.
 */
export function failingTestsJudge(): (words: Words) => boolean {
  // Thousands of tasks can share one note.
  const known = new Map<string, boolean>();
  const says = (text: string): boolean => {
    if (!known.has(text)) known.set(text, MEANT_TO_FAIL.test(plain(text)));
    return known.get(text) === true;
  };
  return ({ title, details, section, notes }) => {
    const own = plain(title);
    if (!NAMES_TESTS.test(own) && !ONLY_TESTS.test(plain(section.at(-1) ?? ""))) return false;
    if (MAKES_THEM_PASS.test(own)) return false;
    return [title, ...details, ...section, ...notes].some(says);
  };
}
