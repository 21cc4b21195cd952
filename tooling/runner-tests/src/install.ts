import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { installPackages, installPrograms, REPOSITORY } from "dogged-agent-tests";

const CACHE = resolve(process.env.DOGGED_TEST_CACHE ?? join(REPOSITORY, ".cache"), "runners");

const PROGRAMS = ["go-nocgo=1.26.3", "make", "pytest=9.1.1", "python=3.12"];
const RUST = ["rust=1.95.0"];
const PACKAGES = {
  "@eslint/js": "9.39.5",
  eslint: "9.39.5",
  jest: "30.5.2",
  mocha: "11.8.0",
  typescript: "5.9.3",
  // Vitest takes any of several majors of Vite, and a later one may need a later Node.
  vite: "7.3.8",
  vitest: "4.1.12",
};
const IF_MISSING = "Install micromamba, which fetches Go, Python and Rust from conda-forge.";

export interface Runners {
  /** A whole environment but for HOME: every runner is on its PATH, and none of them uses the network. */
  readonly env: Record<string, string>;
  /** Holds vitest, jest, mocha, typescript and eslint. It is shared, so link to it and never write in it. */
  readonly nodeModules: string;
}

function folderOf(program: string): string | undefined {
  return process.env.PATH?.split(delimiter).find((folder) => existsSync(join(folder, program)));
}

/** The machine's own Rust if it has one, as that is the largest download. */
function installRust(): { folder: string; settings: Record<string, string> } {
  // The sysroot has the programs themselves. Those on the PATH may be rustup's, which need the user's HOME.
  const { status, stdout } = spawnSync("rustc", ["--print", "sysroot"], { encoding: "utf8" });
  const own = status === 0 ? join(stdout.trim(), "bin") : undefined;
  if (own && folderOf("cc") && ["cargo", "rustfmt"].every((program) => existsSync(join(own, program)))) {
    return { folder: own, settings: {} };
  }
  installPrograms(join(CACHE, "rust"), RUST, IF_MISSING);
  // On Linux it brings a linker, under a name that Cargo would not try.
  const target = `${machine().toUpperCase()}_UNKNOWN_LINUX_GNU`;
  const settings = { [`CARGO_TARGET_${target}_LINKER`]: `${machine()}-conda-linux-gnu-cc` };
  return { folder: join(CACHE, "rust", "bin"), settings };
}

/** Go has no variable that turns its telemetry off, only a file in its folder of settings. */
function goSettings(): Record<string, string> {
  const telemetry = join(CACHE, "go-telemetry");
  mkdirSync(telemetry, { recursive: true });
  writeFileSync(join(telemetry, "mode"), "off");
  return {
    CGO_ENABLED: "0",
    GOCACHE: join(CACHE, "go-build"),
    GOPROXY: "off",
    GOTOOLCHAIN: "local",
    TEST_TELEMETRY_DIR: telemetry,
  };
}

/** Installs the pinned test runners below `.cache`, or below `DOGGED_TEST_CACHE`, unless they are there. */
export async function installRunners(): Promise<Runners> {
  installPrograms(join(CACHE, "programs"), PROGRAMS, IF_MISSING);
  installPackages(join(CACHE, "npm"), PACKAGES);
  const rust = installRust();
  const folders = [
    join(CACHE, "programs", "bin"),
    dirname(process.execPath),
    rust.folder,
    ...["npm", "git", "cc"].flatMap((program) => folderOf(program) ?? []),
    "/usr/bin",
    "/bin",
  ];
  return {
    env: {
      PATH: [...new Set(folders)].join(delimiter),
      LANG: "C.UTF-8",
      CARGO_NET_OFFLINE: "true",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
      ...goSettings(),
      ...rust.settings,
    },
    nodeModules: join(CACHE, "npm", "node_modules"),
  };
}
