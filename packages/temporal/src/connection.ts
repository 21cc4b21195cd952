import type { Environment } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import { type ClientConnectConfig, loadClientConnectConfig } from "@temporalio/envconfig";

export interface Destination {
  readonly address: string;
  readonly namespace: string;
  readonly options: ClientConnectConfig["connectionOptions"];
}

/** The server, by Temporal's own conventions: its variables, then its `temporal.toml`, then its defaults. */
export function destinationOf(env: Environment): Destination {
  const overrideEnvVars = Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  try {
    const { namespace = "default", connectionOptions } = loadClientConnectConfig({ overrideEnvVars });
    const address = connectionOptions.address ?? "localhost:7233";
    return { address, namespace, options: { ...connectionOptions, address } };
  } catch (cause) {
    throw new DoggedError("invalid-config", `Temporal's settings cannot be read: ${messageOf(cause)}`, {
      hint: "Check the TEMPORAL_* variables, and the profile in temporal.toml.",
      cause,
    });
  }
}
