import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import { examples, handle } from "../action.js";
import { paint } from "../output.js";

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Expected a port number, up to 65535.");
}

export function registerUi(program: Command): void {
  program.commandsGroup("Look at runs:");
  const ui = program
    .command("ui")
    .description("serve a local page to watch and steer the project's runs")
    .option("--port <n>", "the port on 127.0.0.1 (default: a free one)", portNumber);
  examples(ui, "dogged ui", "dogged ui --port 4747    # from elsewhere: ssh -L 4747:127.0.0.1:4747 HOST");
  handle<{ port?: number }>(ui, async (invocation, _args, flags) => {
    const { startDashboard } = await import("@dogged/dashboard/source");
    const { url, port, close } = await startDashboard(invocation.dogged, flags);
    const stopped = once(invocation.interruption(), "abort");
    const note = "Whoever has this address can steer your runs. Ctrl-C closes the dashboard, and stops no run.";
    await invocation.show({ url, port }, () => `${paint("cyan", url)}\n${paint("dim", note)}`);
    await stopped;
    await close();
    return 0;
  });
}
