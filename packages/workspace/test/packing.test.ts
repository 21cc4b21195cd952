import { createHash } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { freezeRules, openSnapshots, packStore, pruneStore, storeSize } from "../src/index.js";
import { git, manyFiles, project, treeOf } from "./helpers.js";

const SIZE = 300_000;

/** Eight versions of a file that does not compress, each with one more insertion. */
async function history() {
  const place = project(manyFiles(40));
  const { root, store } = place;
  const grown = [];
  const onGrowth = (path, bytes) => grown.push([path, bytes]);
  const snapshots = openSnapshots({ root, store, rules: await freezeRules(root), onGrowth });
  const versions = new Map();
  let bytes = createHash("shake256", { outputLength: SIZE }).update("seed").digest();
  for (let turn = 0; turn < 8; turn++) {
    bytes = Buffer.concat([bytes.subarray(0, turn * 35_000), Buffer.from("x"), bytes.subarray(turn * 35_000)]);
    writeFileSync(place.at("large.bin"), bytes);
    versions.set(await treeOf(snapshots), bytes);
  }
  return { ...place, snapshots, versions, grown };
}

describe("a store", () => {
  it("tells of the content that each scan after the first adds", async () => {
    const { grown, snapshots, versions, at } = await history();
    writeFileSync(at("copy.bin"), [...versions.values()][0]);
    await snapshots.take();
    expect(grown).toEqual([2, 3, 4, 5, 6, 7, 8].map((more) => ["large.bin", SIZE + more]));
  });

  it("is packed beside its users, who then read every version without git", async () => {
    const { store, snapshots, versions, write } = await history();
    expect(storeSize(store).unpackedBytes).toBeGreaterThan(8 * SIZE);
    const packing = packStore(store);
    write({ meanwhile: "new" });
    const later = await treeOf(snapshots);
    await packing;
    await packStore(store);
    expect(storeSize(store).bytes).toBeLessThan(1.1 * SIZE);
    expect(storeSize(store).unpackedBytes).toBe(0);
    git(store, "fsck", "--strict");
    vi.stubEnv("PATH", "");
    for (const [tree, bytes] of versions) expect((await snapshots.read(tree, "large.bin")).equals(bytes)).toBe(true);
    expect([String(await snapshots.read(later, "meanwhile")), await treeOf(snapshots)]).toEqual(["new", later]);
    vi.unstubAllEnvs();
  });

  it("is pruned to one small pack of the kept snapshots, also after a packing that was killed", async () => {
    const { store, open, versions } = await history();
    const [dropped, ...keep] = versions.keys();
    for (const name of ["tmp_pack_a1B2c3", `deltas-${"0".repeat(40)}.pack`])
      writeFileSync(join(store, "objects/pack", name), "half");
    for (let round = 0; round < 2; round++) await pruneStore(store, { keep, overwrittenBefore: 0 });
    const snapshots = await open();
    expect([await snapshots.has(dropped), await snapshots.examine(keep)]).toEqual([false, []]);
    for (const tree of keep) expect((await snapshots.read(tree, "large.bin")).equals(versions.get(tree))).toBe(true);
    expect(storeSize(store).bytes).toBeLessThan(1.1 * SIZE);
    expect(new Set(readdirSync(join(store, "objects/pack")).map((name) => name.split(".")[0])).size).toBe(1);
  });
});
