import { spawn } from "node:child_process";
import { once } from "node:events";
import { unescape as decodePercents } from "node:querystring";
import { type Host, type Observer, plainText, type RunState } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { retry } from "@dogged/scheduler";
import type { Config } from "./config/schema.js";

type Target = NonNullable<Config["notify"]>[number];

export interface Notification {
  /** The same for each retry of one notification, and for no other. */
  readonly key: string;
  readonly id: string;
  readonly kind: string;
  readonly title: string;
  readonly status: string;
  readonly reason: string | undefined;
  readonly message: string | undefined;
  readonly hint: string | undefined;
  readonly workspace: string;
  /** All of it in words, under the name that chat webhooks read. */
  readonly text: string;
}

const TIMEOUT_MS = 10_000;

function notificationOf(run: Readonly<RunState>, { redact }: Host): Notification | undefined {
  if (!run.outcome || run.parent) return undefined;
  const clean = (text: string | undefined): string | undefined => text && redact(plainText(text));
  const { status, reason } = run.outcome;
  const [title = "", message, hint] = [run.title, run.outcome.message, run.outcome.hint].map(clean);
  const text = [`${run.id} ${status}: ${title}`, message, hint].filter(Boolean).join("\n");
  const key = `${run.id}@${run.createdAt}#${run.stops}`;
  return { key, id: run.id, kind: run.kind, title, status, reason, message, hint, workspace: run.root, text };
}

async function runCommand(command: string, notification: Notification, host: Host): Promise<void> {
  const { id, status, text } = notification;
  const env = {
    ...host.env,
    DOGGED_NOTIFY_ID: id,
    DOGGED_NOTIFY_STATUS: status,
    DOGGED_NOTIFY_TEXT: text,
  };
  const child = spawn("/bin/sh", ["-c", command], {
    cwd: host.project.root,
    env,
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // A command need not read its input. Its exit code says how it went.
  child.stdin.on("error", () => undefined).end(`${JSON.stringify(notification)}\n`);
  const timer = setTimeout(() => child.pid !== undefined && process.kill(-child.pid, "SIGKILL"), TIMEOUT_MS);
  const [code, signal] = await once(child, "exit").finally(() => clearTimeout(timer));
  if (code !== 0) throw new Error(signal ? `it was ended by ${signal}` : `it exited with code ${code}`);
}

/** `fetch` refuses a URL that is malformed or holds a password, and quotes it. So neither may reach it. */
function endpointOf(webhook: string, { env }: Host): { url: URL; headers: Record<string, string> } {
  const isVariable = webhook.startsWith("$");
  const text = (isVariable ? env[webhook.slice(1)] : webhook) ?? "";
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) {
    throw new Error(`${isVariable ? webhook : "the config"} does not hold an http or https URL`);
  }
  const url = new URL(text);
  if (!url.username && !url.password) return { url, headers: {} };
  const credentials = Buffer.from(decodePercents(`${url.username}:${url.password}`)).toString("base64");
  [url.username, url.password] = ["", ""];
  return { url, headers: { authorization: `Basic ${credentials}` } };
}

async function post(webhook: string, notification: Notification, host: Host): Promise<void> {
  const { url, headers } = endpointOf(webhook, host);
  const response = await fetch(url, {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify(notification),
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}

/** Tells the config's targets when a run ends or needs a person. A failure is retried, and then only a warning. */
export function notifier(targets: readonly Target[], hostOf: () => Host): Observer {
  return {
    name: "notify",
    async onEvent(event, run): Promise<void> {
      const host = hostOf();
      // The run may be ahead: a pause that a resume finishes is over by now.
      const notification =
        event.type === "run.stopped" && event.status === run.outcome?.status && notificationOf(run, host);
      if (!notification) return;
      const wanted = targets.filter(({ on }) =>
        on ? on.some((status) => status === notification.status) : notification.status !== "paused",
      );
      const sending = wanted.map(({ command, webhook = "" }) =>
        retry(() => (command ? runCommand(command, notification, host) : post(webhook, notification, host)), {
          clock: host.clock,
        }).catch((error: unknown) => {
          // A webhook's URL is often its secret, so it is not shown.
          const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : "";
          host.warn(
            `The notification ${command ? "command" : "webhook"} failed three times: ${messageOf(error)}${cause}.`,
          );
        }),
      );
      await Promise.all(sending);
    },
  };
}
