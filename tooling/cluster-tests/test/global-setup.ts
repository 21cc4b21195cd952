import { startServer } from "../src/server.js";

export async function setup({ provide }) {
  const server = await startServer();
  provide("address", server.address);
  return () => server.close();
}
