import { installRunners } from "../src/install.js";

export async function setup() {
  await installRunners();
}
