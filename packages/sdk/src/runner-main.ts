import { serveDetached } from "./serve-detached.js";

// A script may have left timers or sockets behind.
void serveDetached().then(() => setTimeout(() => process.exit(), 1000).unref());
