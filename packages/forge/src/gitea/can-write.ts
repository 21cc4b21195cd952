import { hasCode } from "@dogged/errors";
import { z } from "zod";
import { type Client, hasWritePermission, isSameName } from "../common.js";
import { ForgeError } from "../errors.js";
import type { CallOptions } from "../types.js";

const teamSchema = z.object({ permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() });

/** The assignees are those who may write, and the members of most teams, whatever the team may do. */
async function isWritingAssignee({ api, repo }: Client, user: string, call?: CallOptions): Promise<boolean> {
  const assignees = await api.get(`${repo}/assignees`, z.array(z.object({ login: z.string() })), call);
  if (!assignees.some(({ login }) => isSameName(login, user))) return false;
  const teams = await api.get(`${repo}/teams`, z.array(teamSchema), call).catch((error: unknown) => {
    // The repository is a person's.
    if (error instanceof ForgeError && error.status === 405) return [];
    throw error;
  });
  if (teams.every((team) => ["write", "admin", "owner"].includes(team.units_map?.["repo.code"] ?? team.permission)))
    return true;
  throw new ForgeError(
    "forge-refused",
    `The forge does not tell this token whether ${user} may write to the repository.`,
    {
      hint: "Use the token of an administrator of the repository. Gitea tells nobody else when one of its teams may only read.",
    },
  );
}

export async function canWrite(client: Client, user: string, call?: CallOptions): Promise<boolean> {
  try {
    return await hasWritePermission(client, user, call);
  } catch (error) {
    if (hasCode(error, "forge-not-found")) return false;
    // Only an administrator of the repository may ask about other people.
    if (hasCode(error, "forge-refused")) return isWritingAssignee(client, user, call);
    throw error;
  }
}
