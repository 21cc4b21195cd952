import { optionValue, type ProgramCall } from "./programs.js";

export const SHELL = /^(ba|da|z|k)?sh$/;
const INTERPRETER = /^(source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|bats|lua|Rscript)$/;
/** With one of these, what follows is code, or the thing being checked. */
const NOT_RUNNING = /^(-[celmp]|--check|--eval|--print|check|lint|fmt|build)$/;
const PRELOADS = /^(-r|--require|--import|--loader)$/;
const TAKES_VALUE = /^(-[a-z]*o|-[IWX]|--env-file|--test-reporter|--test-name-pattern)$/;

/** The arguments that an interpreter runs as code. Those after the script are only its input. */
export function scriptArguments({ program, args }: ProgramCall): string[] {
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program)) return [];
  const preloads: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (isShell ? /^-[a-z]*[cn]/.test(arg) : NOT_RUNNING.test(arg)) break;
    if (!isShell && PRELOADS.test(arg.replace(/=.*/s, ""))) preloads.push(optionValue(args.slice(at), PRELOADS) ?? "");
    if (TAKES_VALUE.test(arg) || (!isShell && PRELOADS.test(arg))) at++;
    else if (!arg.startsWith("-") && !(/^(deno|bun)$/.test(program) && /^(run|test)$/.test(arg))) {
      const runsAll = program === "bats" || args.slice(0, at).some((word) => /^(--)?test$/.test(word));
      return [...preloads, ...(runsAll ? args.slice(at) : [arg])];
    }
  }
  return preloads;
}
