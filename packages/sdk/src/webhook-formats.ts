import { clip } from "@dogged/core";

export const WEBHOOK_FORMATS = ["json", "slack", "discord", "ntfy"] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

/** What the formats read of a notification. */
interface Message {
  readonly status: string;
  readonly hint: string | undefined;
  /** It ends with the hint. */
  readonly text: string;
}

interface Post {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** In UTF-16 units. Slack advises 4,000 characters; ntfy takes 4,096 bytes, and a unit may need three. */
const LONGEST = { slack: 4000, discord: 2000, ntfy: 1365 };

/** The cut spares the hint, which says what to do. */
function shortened({ text, hint }: Message, most: number): string {
  const end = hint ? `\n${clip(hint, Math.floor(most / 4))}` : "";
  return text.length <= most ? text : clip(text.slice(0, hint ? -hint.length - 1 : undefined), most - end.length) + end;
}

/** A space of no width keeps `@here`, `<!channel>` and `<@U1>` from calling anybody, and `[a](b)` from hiding an address. */
const asPlainText = (text: string): string =>
  text.replace(/<(?=[!@])|\](?=\()|@(?=everyone|here|channel|all\b)/gi, "$&\u200b");

const forSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const json = (value: object): Post => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});

function discordFields(message: Message): object {
  return { content: shortened(message, LONGEST.discord), allowed_mentions: { parse: [] } };
}

const POSTS: Readonly<Record<WebhookFormat, (message: Message) => Post>> = {
  // A chat service behind an address of its own finds its field here too.
  json: (message) => json({ ...message, ...discordFields(message) }),
  slack: (message) => json({ text: forSlack(shortened(message, LONGEST.slack)), mrkdwn: false, unfurl_links: false }),
  discord: (message) => json(discordFields(message)),
  ntfy: (message) => ({
    headers: { "content-type": "text/plain; charset=utf-8", title: `Dogged: ${message.status}` },
    body: shortened(message, LONGEST.ntfy),
  }),
};

/** By host and path. The first that matches decides. */
const ADDRESSES: readonly (readonly [RegExp, WebhookFormat])[] = [
  [/^hooks\.slack(?:-gov)?\.com\/services\/|\/services\/T\w+\/B\w+\//, "slack"],
  [/\/api\/(?:v\d+\/)?webhooks\/\d+\/[\w-]+\/slack$/, "slack"],
  [/\/api\/(?:v\d+\/)?webhooks\/\d+\/[\w-]+\/?$/, "discord"],
  [/^(?:[^/]*\.)?ntfy[./]/, "ntfy"],
];

export function formatAt({ hostname, pathname }: URL): WebhookFormat {
  return ADDRESSES.find(([address]) => address.test(hostname + pathname))?.[1] ?? "json";
}

/** What to post. Whatever an agent wrote in it, it mentions nobody. */
export function postOf(format: WebhookFormat, message: Message): Post {
  const { text, hint } = message;
  return POSTS[format]({ ...message, text: asPlainText(text), hint: hint && asPlainText(hint) });
}
