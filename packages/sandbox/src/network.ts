// Which hosts a confined process may reach.
import { join } from "node:path";
import type { Environment } from "@dogged/core";
import { textAt, unique } from "./paths.js";

const REGISTRIES = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io"],
  ...["pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com"],
  ...["crates.io", "index.crates.io", "static.crates.io", "proxy.golang.org", "sum.golang.org"],
  ...["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
  ...["rubygems.org", "index.rubygems.org", "repo.packagist.org", "api.nuget.org", "repo.hex.pm", "pub.dev"],
];
const MIRROR_VARIABLE =
  /^(npm_config_registry|yarn_(npm_)?registry(_server)?|(pip|uv)_(extra_)?index_url|uv_default_index|goproxy)$/i;
const MIRROR_SETTING =
  /^[ \t]*(?:[@\w.-]{1,100}:)?(?:registry|(?:extra-)?index(?:-url)?)[ \t]*=[ \t]*"?(?:sparse\+)?(http[^\s"]+)/gm;
const MIRROR_FILES = [".npmrc", ".config/pip/pip.conf", ".pip/pip.conf", ".cargo/config.toml"];

function addressOf(url: string): string[] {
  if (!URL.canParse(url)) return [];
  const { hostname, port, protocol } = new URL(url);
  return hostname ? [`${hostname}:${port || (protocol === "http:" ? 80 : 443)}`] : [];
}

/** The common registries, and the mirrors that the user has set up outside the project. */
export function registries(env: Environment, home: string): string[] {
  const given = Object.entries(env).flatMap(([name, urls = ""]) =>
    MIRROR_VARIABLE.test(name) ? urls.split(/[\s,|]/) : [],
  );
  const texts = MIRROR_FILES.map((file) => textAt(join(home, file)));
  const configured = texts.flatMap((text) => [...text.matchAll(MIRROR_SETTING)].map(([, url = ""]) => url));
  return [...REGISTRIES, ...[...given, ...configured].flatMap(addressOf)];
}

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?$/i;
/** The library's proxies listen on these inside. */
const TAKEN = [1080, 3128];
const FIRST_FREE_PORT = 1024;

/** The ports on which the tables of /proc/net show a listener that loopback reaches. */
export function listeningPorts(tables: string): number[] {
  const listeners = tables.matchAll(/^ *\d+: (?:0+|0100007F|0+01000000):([\dA-F]{4}) \S+ 0A /gm);
  return [...listeners].map(([, port = ""]) => Number.parseInt(port, 16));
}

/**
 * A sandbox has a loopback of its own, for its tests' servers. This gives the ports of this machine's loopback that are
 * to be forwarded into it: those that `hosts` name, and for a name without a port, all that are `listening`.
 */
export function loopbackPorts(hosts: readonly string[], listening: () => number[]): number[] {
  const named = hosts.flatMap((host) => {
    const [whole, port] = LOOPBACK.exec(host) ?? [];
    return whole === undefined ? [] : port ? [Number(port)] : listening();
  });
  return unique(named).filter((port) => port >= FIRST_FREE_PORT && !TAKEN.includes(port));
}

/** `hosts`, with each name of the loopback standing for all of them. */
export function withLoopbackNames(hosts: readonly string[]): string[] {
  return unique(
    hosts.flatMap((host) => {
      const [whole, port] = LOOPBACK.exec(host) ?? [];
      return whole ? ["localhost", "127.0.0.1", "[::1]"].map((name) => (port ? `${name}:${port}` : name)) : [host];
    }),
  );
}
