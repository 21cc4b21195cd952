// What each service manager is given and told. Nothing here touches the machine.
import { join } from "node:path";
import type { Environment } from "@dogged/core";
import { PROGRAM } from "@dogged/errors";
import { configHome, homeOf } from "./environment.js";

export interface Launch {
  readonly command: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
}

export interface Manager {
  readonly file: string;
  unit(launch: Launch): string;
  /** Command lines. `halt` fails if the service is not loaded. */
  readonly start: readonly string[][];
  readonly halt: string[];
  /** How to read the log. */
  readonly log: string;
  /** What it takes to run with nobody logged in. */
  readonly unattended: string;
}

export interface User {
  readonly env: Environment;
  /** systemd keeps their services running while they are logged out. */
  readonly lingers: boolean;
  readonly uid: number;
  /** The user's state directory. */
  readonly state: string;
}

/** In a unit, `%` begins a specifier. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll("%", "%%");

function systemd({ env, lingers }: User): Manager {
  const unit = `${PROGRAM}.service`;
  const linger = "To run from boot, with nobody logged in, it needs lingering: loginctl enable-linger";
  const systemctl = (...args: string[]): string[] => ["systemctl", "--user", ...args];
  return {
    file: join(configHome(env), "systemd", "user", unit),
    unit: ({ command: [program = "", ...args], variables }) => `# ${linger}
[Unit]
Description=Dogged: revives runs and keeps schedules
StartLimitIntervalSec=0

[Service]
ExecStart=${[program, ...args.map((arg) => arg.replaceAll("$", () => "$$"))].map(quoted).join(" ")}
WorkingDirectory=/
${Object.entries(variables)
  .map(([key, value]) => `Environment=${quoted(`${key}=${value}`)}`)
  .join("\n")}
Restart=always
RestartSec=2
# Runs outlive the service, and one that runs out of memory does not end it.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`,
    start: [systemctl("daemon-reload"), systemctl("enable", unit), systemctl("restart", unit)],
    halt: systemctl("disable", "--now", unit),
    log: `journalctl --user --unit ${unit}`,
    unattended: lingers ? "Lingering is on, so it runs from boot, with nobody logged in." : linger,
  };
}

const xml = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const LOGIN =
  "A launchd agent runs only while you are logged in; a locked screen counts. To have it back after a restart with " +
  "nobody there, turn on automatic login, which needs FileVault to be off.";

function launchd({ env, uid, state }: User): Manager {
  const label = `local.${PROGRAM}.service`;
  const file = join(homeOf(env), "Library", "LaunchAgents", `${label}.plist`);
  const log = join(state, "service", "service.log");
  return {
    file,
    unit: ({ command, variables }) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${LOGIN} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key>
  <array>
${command.map((word) => `    <string>${xml(word)}</string>`).join("\n")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
${Object.entries(variables)
  .map(([key, value]) => `    <key>${key}</key><string>${xml(value)}</string>`)
  .join("\n")}
  </dict>
  <key>WorkingDirectory</key><string>/</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key><string>${xml(log)}</string>
  <key>StandardErrorPath</key><string>${xml(log)}</string>
</dict>
</plist>
`,
    start: [["launchctl", "bootstrap", `gui/${uid}`, file]],
    halt: ["launchctl", "bootout", `gui/${uid}/${label}`],
    log,
    unattended: LOGIN,
  };
}

export const MANAGERS: Readonly<Record<"systemd" | "launchd", (user: User) => Manager>> = { systemd, launchd };
