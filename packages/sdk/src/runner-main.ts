import { serveDetached } from "./serve-detached.js";

await serveDetached();
// A script may have left timers or sockets behind.
setTimeout(() => process.exit(), 1000).unref();
