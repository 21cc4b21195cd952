import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { delimiter, join } from "node:path";
import { until } from "@dogged/testkit";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { Project } from "../test/harness.js";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((f) => join(f, name)));
  const found = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH. Install it (apt-get install chromium), or set CHROMIUM.");
  return found;
}

let browser: Browser;

beforeAll(async () => {
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  browser = await chromium.launch({ executablePath: findChromium(), args });
});

afterAll(() => browser?.close());

/** Stands between the page and the dashboard, as an SSH tunnel does, and can be cut. */
async function tunnelTo(port: number) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = (wanted = true) => {
    isCut = wanted;
    if (wanted) for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    server.close();
  });
  return { port: server.address().port, cut };
}

/** Starts `dogged ui` and opens it. The test fails if the page throws, breaks its policy or asks another origin. */
export async function openDashboard(
  project: Project,
  hash = "",
  options: BrowserContextOptions = {},
  flags: string[] = [],
) {
  const ui = project.start(["ui", "--json", ...flags]);
  await until(() => ui.output.stdout.endsWith("}\n") || ui.child.exitCode !== null);
  const url = new URL(`${JSON.parse(ui.output.stdout).url}#${hash}`);
  const tunnel = await tunnelTo(Number(url.port));
  url.port = tunnel.port;
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(120_000);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => /^Failed to load resource/.test(message.text()) || problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url.origin + url.pathname) || problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url.href);
  const link = (name: string | RegExp) => page.getByRole("link", { name, exact: true });
  return {
    page,
    ui,
    cut: tunnel.cut,
    link,
    press: (name: string) => page.getByRole("button", { name, exact: true }).click(),
    region: (name: string) => page.getByRole("region", { name, exact: true }),
    /** Waits until the page gives the run this status. */
    becomes: (status: string) => page.getByRole("status", { name: "Status" }).getByText(status).waitFor(),
  };
}
