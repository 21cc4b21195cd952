#!/usr/bin/env node
import { parseArgs } from "node:util";
import { messageOf } from "@dogged/errors";
import { serveStdio } from "./stdio.js";

const USAGE = "Usage: dogged-mcp [-C DIR] [--chat NAME] [--wait DURATION]\nServes Dogged's tools over MCP on stdio.";

function parse(): { cwd?: string; chat?: string; wait?: string; help?: boolean } {
  const text = { type: "string" } as const;
  try {
    const options = { cwd: { ...text, short: "C" }, chat: text, wait: text, help: { type: "boolean" } } as const;
    return parseArgs({ options }).values;
  } catch (error) {
    console.error(`error: ${messageOf(error)}\n${USAGE}`);
    process.exit(2);
  }
}

const { help, ...options } = parse();
if (help) console.log(USAGE);
else process.exit(await serveStdio(options));
