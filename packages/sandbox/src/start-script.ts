// The script that starts a launch once it is inside the sandbox.
import { dirname } from "node:path";
import { type Environment, type ProcessLaunch, shellWord } from "@dogged/core";
import type { FolderView } from "./agent-folders.js";
import type { History } from "./history.js";
import { unique } from "./paths.js";

export interface Start extends Pick<FolderView, "links">, Pick<History, "head"> {
  readonly launch: ProcessLaunch;
  /** Set last, or removed where `undefined`. None is a secret, as the script is a file. */
  readonly variables: Environment;
  /** Of this machine's loopback. */
  readonly ports: readonly number[];
  readonly socat: string;
}

const words = (...given: readonly string[]): string => given.map(shellWord).join(" ");

/** The library starts its relay and the launch at once, so a launch that is quick would find no network. */
const AWAIT_PORT = `await_port() {
  local port tries=0
  printf -v port ':%04X 00000000:0000 0A' "$1"
  until [[ $(</proc/net/tcp) == *"$port"* ]] || ((++tries > 3000)); do sleep 0.01; done
}`;

/** Through the library's proxy, so that its list of hosts decides. */
function forward(port: number, socat: string): string {
  const target = `PROXY:127.0.0.1:localhost:${port},proxyport=3128,proxyauth="srt:$token"`;
  return `${shellWord(socat)} TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr ${target} </dev/null >/dev/null 2>&1 &`;
}

export function startScript({ launch, variables, links, head, ports, socat }: Start): string {
  const network = [
    AWAIT_PORT,
    `token=\${HTTP_PROXY%@*}; token=\${token##*:}`,
    ...ports.map((port) => forward(port, socat)),
    ...[3128, ...ports].map((port) => `await_port ${port}`),
  ];
  return [
    ...(process.platform === "linux" ? network : []),
    ...unique(links.map(([, path]) => dirname(path))).map((folder) => words("mkdir", "-p", "--", folder)),
    ...links.map(([target, path]) => words("ln", "-s", "--", target, path)),
    ...(head ? [`printf '%s\\n' "$(<${shellWord(head[0])})" >${shellWord(head[1])}`] : []),
    // The sandbox's own processes ignore SIGTERM, which the launch must not inherit.
    `restore=("$(command -v env)" --default-signal=TERM); "\${restore[@]}" true 2>/dev/null || restore=()`,
    `${words("cd", "--", launch.cwd)} || exit 126`,
    ...Object.entries(variables).map(([name, value]) =>
      value === undefined ? words("unset", name) : words("export", `${name}=${value}`),
    ),
    "unset DOGGED_START OLDPWD",
    `exec "\${restore[@]}" ${words("/bin/sh", "-c", 'exec "$@"', "sh", launch.program, ...launch.args)}`,
    "",
  ].join("\n");
}
