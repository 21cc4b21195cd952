import { fileURLToPath } from "node:url";

/** This file lies beside that one in the source, in the package and in an app's bundle. */
export const closingScript = (): string => fileURLToPath(new URL("../dist/closing-main.js", import.meta.url));
