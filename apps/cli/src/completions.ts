import { PROGRAM } from "@dogged/errors";
import type { Command, Option } from "commander";

// Run ids are plain names, so the first column of `list` is safe to split into words.
const RUN_IDS = `${PROGRAM} list 2>/dev/null | sed -n '2,$s/ .*//p'`;

/** A command with subcommands is offered the flags of them all. */
const optionsOf = (command: Command): Option[] =>
  [command, ...(command.parent ? command.commands : [])].flatMap(({ options }) => options);

const flagsOf = (command: Command): string[] =>
  [...optionsOf(command), ...(command.parent?.options ?? [])]
    .map((option) => option.long ?? option.short ?? "")
    .concat("--help");

const takesId = (command: Command): boolean => command.registeredArguments[0]?.name() === "id";
/** A shell would split or expand any other. */
const plainWords = (words: readonly string[] = []): string[] => words.filter((word) => /^[\w./:=+-]+$/.test(word));
const choicesOf = (command: Command): string[] =>
  plainWords([
    ...command.commands.map((inner) => inner.name()),
    ...command.registeredArguments.flatMap((argument) => argument.argChoices ?? []),
  ]);

/** After a flag that takes a value come its choices, or else the shell's own file names. */
function valueCases(command: Command): string[] {
  return optionsOf(command)
    .filter(({ required }) => required)
    .map(({ long, short, argChoices }) => {
      const names = [long, short].filter(Boolean).map((flag) => `${command.parent ? command.name() : "*"}:${flag}`);
      return `    ${names.join("|")}) words="${plainWords(argChoices).join(" ")}";;`;
    });
}

function bash(program: Command): string {
  const cases = program.commands.map((command) => {
    const words = [...choicesOf(command), ...(takesId(command) ? [`last $(${RUN_IDS})`] : [])].join(" ");
    return `    ${command.name()}) case "$word" in -*) words="${flagsOf(command).join(" ")}";; *) words="${words}";; esac;;`;
  });
  return `_${PROGRAM}() {
  local word="\${COMP_WORDS[COMP_CWORD]}" command="" words="" at=1
  while [ "$at" -lt "$COMP_CWORD" ] && [ -z "$command" ]; do
    case "\${COMP_WORDS[at]}" in -C) at=$((at + 1));; -*) ;; *) command="\${COMP_WORDS[at]}";; esac
    at=$((at + 1))
  done
  case "$command" in
    "") words="${[...program.commands.map((command) => command.name()), ...flagsOf(program)].join(" ")}";;
${cases.join("\n")}
  esac
  case "$command:\${COMP_WORDS[COMP_CWORD - 1]}" in
${[program, ...program.commands].flatMap(valueCases).join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _${PROGRAM} ${PROGRAM}
`;
}

function fish(program: Command): string {
  const quoted = (text: string): string => `'${text.replace(/[\\']/g, "\\$&")}'`;
  const flag = ({ long, short, required, argChoices, description }: Option): string =>
    `${long ? `-l ${long.slice(2)}` : `-s ${short?.slice(1)}`}${argChoices ? ` -x -a ${quoted(plainWords(argChoices).join(" "))}` : required ? " -r" : ""} -d ${quoted(description)}`;
  const lines = program.commands.flatMap((command) => {
    const within = `-n '__fish_seen_subcommand_from ${command.name()}'`;
    const words = [...choicesOf(command), ...(takesId(command) ? [`last (${RUN_IDS})`] : [])].join(" ");
    return [
      `-f -n __fish_use_subcommand -a ${command.name()} -d ${quoted(command.summary())}`,
      ...optionsOf(command).map((option) => `${within} ${flag(option)}`),
      ...(words ? [`-f ${within} -a ${quoted(words)}`] : []),
    ];
  });
  return [...program.options.map(flag), ...lines].map((line) => `complete -c ${PROGRAM} ${line}\n`).join("");
}

/** Made from the commands themselves, so that it cannot fall behind them. */
export function completionScript(program: Command, shell: string): string {
  if (shell === "fish") return fish(program);
  return `${shell === "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : ""}${bash(program)}`;
}
