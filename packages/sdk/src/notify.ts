import { spawn } from "node:child_process";
import { once } from "node:events";
import { unescape as decodePercents } from "node:querystring";
import {
  approvalEventSchema,
  concernLines,
  concernsOf,
  type Finding,
  type Host,
  type JournalEvent,
  type Notice,
  type Observer,
  type Outcome,
  plainText,
  type RunState,
  redactJson,
  statusText,
} from "@dogged/core";
import { messageOf, PROGRAM } from "@dogged/errors";
import { retry } from "@dogged/scheduler";
import type { Config } from "./config/schema.js";
import { formatAt, postOf, WEBHOOK_FORMATS } from "./webhook-formats.js";

export type Target = NonNullable<Config["notify"]>[number];

export interface Notification {
  /** The same for each retry of one notification, and for no other. */
  readonly key: string;
  readonly id: string;
  readonly kind: string;
  readonly title: string;
  readonly status: string;
  /** The first twenty. */
  readonly concerns: readonly Finding[];
  readonly reason: string | undefined;
  readonly message: string | undefined;
  readonly hint: string | undefined;
  readonly workspace: string;
  /** All of it in words, under the name that chat webhooks read. */
  readonly text: string;
}

const TIMEOUT_MS = 10_000;
const MOST_CONCERNS = 20;
/** Chat services limit the length of a message. */
const MOST_CONCERNS_IN_TEXT = 5;

/** Why a person is wanted. `occasion` tells it from the run's other notifications. */
type News = Outcome & { readonly occasion: string };

/** An approval is news once it is asked for, as other nodes may work for hours before the run stops for it. */
function newsOf(event: JournalEvent, { id, outcome, stops }: Readonly<RunState>): News | undefined {
  const { data: approval } = event.type === "approval.requested" ? approvalEventSchema.safeParse(event) : {};
  if (approval?.type === "approval.requested") {
    const { node, message } = approval;
    const hint = `${PROGRAM} approve ${id} ${node}, or ${PROGRAM} reject ${id} ${node}`;
    const occasion = `${node}@${event.at}`;
    return { status: "awaiting-approval", reason: "approval", message: `${node}: ${message}`, hint, occasion };
  }
  // The run may be ahead: a pause that a resume finishes is over by now.
  const hasStopped = outcome && event.type === "run.stopped" && event.status === outcome.status;
  return hasStopped ? { ...outcome, occasion: String(stops) } : undefined;
}

function notificationOf(notice: Notice, { redact }: Host, workspace: string, all: Finding[] = []): Notification {
  const clean = (text: string | undefined): string | undefined => text && redact(plainText(text));
  const { key, id, kind, status, reason } = notice;
  const [title = "", message, hint] = [notice.title, notice.message, notice.hint].map(clean);
  const headline = `${id} ${statusText({ status, concerns: all })}: ${title}`;
  const lines = concernLines(all, MOST_CONCERNS_IN_TEXT).map((line) => `! ${line}`);
  const text = [headline, ...lines, message, hint].filter(Boolean).join("\n");
  const concerns = all.slice(0, MOST_CONCERNS);
  return { key, id, kind, title, status, concerns, reason, message, hint, workspace, text };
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

async function post({ webhook = "", format }: Target, notification: Notification, host: Host): Promise<void> {
  const { url, headers } = endpointOf(webhook, host);
  const chosen = format ?? formatAt(url);
  const { body, headers: own } = postOf(chosen, notification);
  const response = await fetch(url, {
    method: "POST",
    headers: { ...headers, ...own },
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (response.ok) return;
  const mayBeFormat = !format && [400, 413, 415, 422].includes(response.status);
  const advice = mayBeFormat
    ? ` to the format ${chosen}; set its \`format\` to ${WEBHOOK_FORMATS.filter((other) => other !== chosen).join(" or ")}`
    : "";
  throw new Error(`it answered ${response.status}${advice}`);
}

/** A failure is retried. Gives a sentence for each target that has failed in the end. */
export async function sendToEach(
  targets: readonly Target[],
  notification: Notification,
  host: Host,
): Promise<string[]> {
  const sending = targets.map(async ({ command, ...target }): Promise<string[]> => {
    const attempt = (): Promise<void> =>
      command ? runCommand(command, notification, host) : post(target, notification, host);
    try {
      await retry(attempt, { clock: host.clock });
      return [];
    } catch (error) {
      // A webhook's URL is often its secret, so it is not shown.
      const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : "";
      return [`The notification ${command ? "command" : "webhook"} failed three times: ${messageOf(error)}${cause}.`];
    }
  });
  return (await Promise.all(sending)).flat();
}

/** To the targets that want its status. A failure is only a warning. */
async function send(targets: readonly Target[], notification: Notification, host: Host): Promise<void> {
  const { status } = notification;
  const statuses = status === "interrupted" ? ["failed", "blocked"] : [status];
  const wanted = targets.filter(({ on }) => (on ? on.some((asked) => statuses.includes(asked)) : status !== "paused"));
  for (const failure of await sendToEach(wanted, notification, host)) host.warn(failure);
}

/** An operation's `context.notify`. */
export function sendNotice(targets: readonly Target[], notice: Notice, host: Host): Promise<void> {
  return send(targets, notificationOf(notice, host, host.project.root), host);
}

/** Tells the config's targets when a run ends or needs a person. */
export function notifier(targets: readonly Target[], hostOf: () => Host): Observer {
  // The runs whose stop for an approval would only repeat what has been said.
  const asking = new Set<string>();
  return {
    name: "notify",
    async onEvent(event, run): Promise<void> {
      const host = hostOf();
      const news = run.parent ? undefined : newsOf(event, run);
      if (!news) return;
      if (event.type !== "run.stopped") asking.add(run.id);
      else if (asking.delete(run.id) && news.status === "awaiting-approval") return;
      const { id, kind, title } = run;
      const notice = { ...news, id, kind, title, key: `${id}@${run.createdAt}#${news.occasion}` };
      const concerns = redactJson(concernsOf(run, host.registry.runKind(kind).view?.(run)), host.redact);
      await send(targets, notificationOf(notice, host, run.root, [...concerns]), host);
    },
  };
}
