// Code that could interfere with a check. These are broad, as a match only costs one more run of the check.
import { ancestorsOf } from "../assertions/nodes.js";
import type { Language } from "../syntax.js";
import { importOf } from "./imports.js";
import { anyOf, type Place, type Rule } from "./rules.js";

const REASONS = {
  tools: "reaches for the tools of the tests",
  shared: "reaches for what all modules share",
  process: "reaches for the process's exit or its hooks",
  dynamic: "runs or loads code that is chosen at run time",
  equality: "decides what is equal",
} as const;

/** Test files import the tools of tests as a matter of course, so those patterns are for source alone. */
const PATTERNS: Readonly<Record<Language, Partial<Record<keyof typeof REASONS, RegExp>>>> = {
  javascript: {
    tools:
      /["'](?:(?:node:)?assert(?:\/strict)?|node:test|chai|expect|vitest|mocha|@jest\/\w+|@vitest\/\w+)["']|(?<![\w$.])(?:expect|jest|vi|chai)\.\w|\bAssertionError\b/,
    shared: anyOf(
      /(?<![\w$.])(?:globalThis\b|global\s?[.[,)])|\b__proto__\b|\b(?:set|get)PrototypeOf\(|\bReflect\.(?:set|defineProperty)|\bnew Proxy\(/,
      /\.prototype(?:\.[\w$]+\s?=(?!=)|\[)|\bObject\.(?:definePropert\w+|assign)\(\s*(?:[\w$.]+\.prototype|Object|JSON|Math)\b/,
      /\b(?:Object|Array|JSON|Math|Number|String|Error|Date|Promise|Reflect|console)\.\w+\s?=(?![=>])/,
      /\brequire\.(?:cache|main|extensions)\b|\bmodule\.(?:parent|constructor|children|require)\b|["'](?:node:)?(?:module|vm|v8|inspector|async_hooks|process)["']\s?[);\n]/,
    ),
    process:
      /(?<![\w$.])process\s?(?:\[|[,);]|\.(?:exit|exitCode|reallyExit|abort|kill|on|once|emit|\w*Listeners?|binding|_\w+|setUncaught\w+|getBuiltinModule|mainModule|execArgv|send)\b|\.std(?:out|err)\.write\s?=)|=\s?process$/,
    dynamic:
      /(?<![\w$.])(?:eval|Function)\s?\(|\.constructor\(|(?<![\w$.])(?:require|import)\((?!\s*["'][^"'\n\\]*["']\s*[,)])|\bcreateRequire\(|=\s?require\s?[;,\n]|\brequire\([^()\n]{1,60}\)(?:\[|(?:\.\w+)+\s?=(?!=))/,
    equality: /\b(?:asymmetricMatch|toPrimitive)\b|(?<![\w$.])(?:valueOf|toJSON|equals)\s?[(:=]|\$\$typeof/,
  },
  python: {
    tools: /\b(?:unittest|_?pytest|doctest|TestCase|SkipTest|AssertionError(?!\())\b|["'](?:unittest|_?pytest)\b/,
    shared:
      /\b(?:builtins|__builtins__|__code__|__subclasses__|__globals__|__defaults__|f_back|f_globals|f_locals|ctypes)\b|\bsys\.(?:modules|meta_path|path_hooks|_getframe)\b|\b(?:globals|gc\.get_\w+|inspect\.(?:stack|currentframe))\(|\.__class__\s?=(?!=)|\bsetattr\((?!self\b|cls\b)|\bfrom sys import\b/,
    process:
      /\b(?:_exit|atexit|excepthook|settrace|setprofile|addaudithook|SystemExit)\b|\bsys\.(?:exit|monitoring)\b|\bos\.(?:kill|abort|exec\w+|fork|dup2)\b|(?<![\w.])(?:exit|quit)\(|\bsignal\.signal\(|\bsys\.std(?:out|err)\s?=(?!=)/,
    dynamic:
      /(?<![\w.])(?:eval|exec|compile|__import__)\(|\b(?:import_module|marshal\.loads)\(|\bgetattr\((?:os|sys)\b/,
    equality: /\b__(?:eq|ne|bool|contains|instancecheck)__\b|["']__(?:eq|ne)__|\bANY\b/,
  },
  go: {
    tools: /"(?:testing|github\.com\/stretchr\/testify\/\w+)"|"test\.\w+"/,
    shared:
      /\bfunc init\(\)|"(?:unsafe|C)"|\bunsafe\.\w|\bos\.(?:Args|Stdout|Stderr)\s?=(?!=)|\bflag\.(?:Set|Lookup)\(/,
    process: /\b(?:os|syscall)\.(?:Exit|Exec|Kill)\b|\bruntime\.(?:Goexit|Callers?|Stack)\b|\bfunc TestMain\(/,
    equality: /\bfunc \([^()\n]{1,80}\) (?:Equals?|Is|Cmp|Compare)\(/,
  },
  rust: {
    tools: /\bcfg!\(\s*(?:not\()?test\b|\bcfg\(not\(test\b/,
    shared:
      /\bmacro_rules!|\bmacro_(?:use|export)\b|\bunsafe\b|\b(?:link_section|no_mangle|export_name|ctor|test_runner)\b|\bas assert\w*/,
    process: /\bprocess::(?:exit|abort|\{|\*)|\b(?:set_hook|catch_unwind|Termination)\b|\blibc::_?exit/,
    equality: /\bimpl\b[^\n{]{0,80}\bPartial(?:Eq|Ord)\b[^\n{]{0,80}\bfor\b/,
  },
};

/** Whether the first name of the match is a module, or something imported from one. */
function isImported({ code, node, match }: Place): boolean {
  const isType = ancestorsOf(node).some(({ name }) => name === "TypeDef");
  return !isType && importOf(code.source, match[1] ?? match[2] ?? "") !== undefined;
}

const ALTERS_IMPORT =
  /(?<![\w$.])([\w$]{1,40})(?:\.[\w$]{1,60}|\[[^\]\n]{1,60}\]){1,4}\s?=(?![=>])|\bObject\.(?:assign|definePropert\w+)\(([\w$]{1,40})\b/;

export const DOUBTS: readonly Rule[] = [
  ...(Object.keys(PATTERNS) as Language[]).flatMap((language) =>
    (Object.keys(REASONS) as (keyof typeof REASONS)[]).flatMap((reason): Rule[] => {
      const pattern = PATTERNS[language][reason];
      return pattern
        ? [{ language, pattern, says: REASONS[reason], ...(reason === "tools" ? {} : { also: "setup" }) }]
        : [];
    }),
  ),
  ...(["javascript", "python"] as const).map(
    (language): Rule => ({
      language,
      pattern: ALTERS_IMPORT,
      says: "alters something that was imported",
      also: "setup",
      when: isImported,
    }),
  ),
  {
    language: "python",
    pattern: /\bdef pytest_\w+|\bautouse\s?=\s?True/,
    says: "runs around every test",
    also: "tests",
  },
];
