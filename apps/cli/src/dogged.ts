#!/usr/bin/env node
import nodeModule from "node:module";

// From version 22, Node can keep compiled code between starts. That applies only to what is loaded after this call.
(nodeModule as { enableCompileCache?(): unknown }).enableCompileCache?.();

// A command that is left waiting for nothing must not pass for a success.
process.once("beforeExit", () => process.exit(1));
void import("./program.js").then(({ runCli }) => runCli(process.argv.slice(2)));
