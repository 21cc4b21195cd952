import stripJsonComments from "strip-json-comments";

/** Parses an agent's settings, which may have comments and trailing commas. `undefined` if they are not JSON. */
export function parseSettings(text: string): unknown {
  try {
    return JSON.parse(stripJsonComments(text.replace(/^\uFEFF/, ""), { trailingCommas: true }));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
