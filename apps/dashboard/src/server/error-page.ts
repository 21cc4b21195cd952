import { createHash } from "node:crypto";
import type { ErrorData } from "@dogged/errors";

/** The page's own style sheet is served only with the token. */
const STYLE =
  "body{max-width:34em;margin:18vh auto;padding:0 20px;font:16px/1.5 system-ui,sans-serif}h1{font-size:22px}";

export const ERROR_PAGE_POLICY = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; frame-ancestors 'none'`;

const html = (text: string): string =>
  text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/`([^`]+)`/g, "<code>$1</code>");

/** What a person sees who opens an address that is refused. */
export const errorPage = ({ message, hint = "" }: ErrorData): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Dogged</title>
<style>${STYLE}</style>
<h1>${html(message)}</h1>
<p>${html(hint)}</p>
</html>
`;
