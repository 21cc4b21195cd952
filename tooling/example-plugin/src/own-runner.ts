// The background process of own-binary.ts. It needs the same plugins.
import { serveDetached } from "@dogged/sdk";
import plugin from "./index.js";

await serveDetached({ plugins: [plugin] });
