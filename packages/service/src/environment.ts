// A run under the service has the service's variables, and those of a file that the user writes. Only names are stored.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { parseEnv } from "node:util";
import { type Environment, listed, type Observer, readTextFile, secretsOf } from "@dogged/core";
import { PROGRAM } from "@dogged/errors";

/** Set for each run that the service starts or revives: the names of the variables that it had before and lacks now. */
const LACKING = "DOGGED_SERVICE_LACKS";

/** These belong to one terminal or desktop, or are set anew for each step. */
const OF_A_SESSION =
  /^(_|(OLD)?PWD|SHLVL|SHELL|USER|LOGNAME|MAIL|HOSTNAME|TMPDIR|LANG(UAGE)?|(COLOR)?TERM|(WAYLAND_)?DISPLAY|EDITOR|VISUAL|PAGER|COLUMNS|LINES|LS_COLORS|(NO|FORCE)_COLOR|TMUX|SSH_(CLIENT|CONNECTION|TTY))$|^(DOGGED_(?!AGENT$|MODEL$)|(XDG|LC|TERM|TMUX|DBUS|VSCODE|npm)_|__CF)/;

export const homeOf = (env: Environment): string => env.HOME || homedir();

export function configHome(env: Environment): string {
  const { XDG_CONFIG_HOME: base } = env;
  return base && isAbsolute(base) ? base : join(homeOf(env), ".config");
}

export const environmentFile = (env: Environment): string => join(configHome(env), "dogged", "service.env");

/** The file is read anew each time, so an edit needs no restart. */
export async function suppliedVariables(env: Environment): Promise<Environment> {
  const file = environmentFile(env);
  return existsSync(file) ? (parseEnv(await readTextFile(file, { maxBytes: 1024 * 1024 })) as Environment) : {};
}

export const namesIn = (env: Environment): string[] => Object.keys(env).filter((name) => env[name]);

const looksSecret = (name: string): boolean => secretsOf({ [name]: "a-value-of-some-length" }).length > 0;

/** Those of `names` that may matter and that `env` lacks, the likeliest first. An empty value says that it is not needed. */
export function lacking(names: readonly string[], env: Environment): string[] {
  const missing = names.filter((name) => env[name] === undefined && !OF_A_SESSION.test(name)).sort();
  return [...missing.filter(looksSecret), ...missing.filter((name) => !looksSecret(name))];
}

/** The variables that hold a secret. The address of a webhook is one. */
export const secretNames = (env: Environment): string[] =>
  namesIn(env).filter(
    (name) => /WEBHOOK[^=]*=https?:/.test(`${name}=${env[name]}`) || secretsOf({ [name]: env[name] }).length > 0,
  );

/** For a run that had the variables of these `names`. */
export const runEnvironment = (env: Environment, names: readonly string[]): Environment => ({
  ...env,
  [LACKING]: lacking(names, env).join(","),
});

export const howToSupply = (env: Environment): string =>
  `To give the service a variable, add a line NAME=value to ${environmentFile(env)}, or NAME= if it is not needed.`;

/** The hint of a refusal under the service, where an agent or a variable may be missing that the user's shell has. */
export function hintUnderService({ code, hint }: { code: string; hint: string }, env: Environment): string {
  if (code === "missing-token") return `${hint} ${howToSupply(env)}`;
  if (code !== "missing-agent") return hint;
  return `${hint} The service has the PATH of the shell that last ran \`${PROGRAM} service install\`. ${howToSupply(env)}`;
}

/** Under the service, has a run that goes wrong say what it may have lacked. Elsewhere there is none. */
export function advisers(env: Environment): Observer[] {
  const names = env[LACKING]?.split(",").filter(Boolean);
  if (!names) return [];
  const advise: Observer["advise"] = ({ reason, message, hint }) => {
    const isSignIn = /\bauth\b|missing-token|sign in|log ?in|api key/i.test([reason, message, hint].join(" "));
    if (names.length === 0 && !isSignIn) return undefined;
    const without = names.length > 0 ? `, without ${listed(names, 5)}` : "";
    const signIn = isSignIn
      ? " It can use a sign-in only if the agent keeps that in a file, or in an unlocked keyring."
      : "";
    return `It ran under the service${without}. ${howToSupply(env)}${signIn}`;
  };
  return [{ name: "service", onEvent: () => undefined, advise }];
}
