// Packs a state directory and its projects into one JSON value, and unpacks it again.
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "@dogged/locks-and-leases";
import { currentProcess } from "@dogged/system";

/** Journals hold absolute paths under checksums, so stored state opens only where it was written. */
export const PLACE = "/tmp/dogged-stored-state";

export const ENV = {
  PATH: process.env.PATH,
  HOME: PLACE,
  DOGGED_HOME: join(PLACE, "home"),
  STAGE: join(PLACE, "stage"),
};

/** Has the place to itself, empty, for the length of `work`. */
export function inPlace(work) {
  const clear = () => rmSync(PLACE, { recursive: true, force: true });
  const alone = async () => {
    clear();
    mkdirSync(PLACE);
    try {
      return await work();
    } finally {
      clear();
    }
  };
  return withLock(`${PLACE}-${process.getuid()}`, alone, { waitMs: 120_000 });
}

const HOST = "$THIS_HOST";
const EARLIER_BOOT = "00000000-0000-0000-0000-000000000000";

/** The processes in it will read as those of the unpacking machine, before its last restart. */
export function pack() {
  const { host, boot } = currentProcess();
  const entries = readdirSync(PLACE, { recursive: true })
    .filter((path) => !lstatSync(join(PLACE, path)).isFIFO())
    .sort()
    .map((path) => {
      const stats = lstatSync(join(PLACE, path));
      if (stats.isDirectory()) return [path, null];
      const bytes = readFileSync(join(PLACE, path));
      const text = bytes.toString();
      const content = Buffer.from(text).equals(bytes)
        ? { text: text.replaceAll(host, HOST).replaceAll(boot, EARLIER_BOOT) }
        : { base64: bytes.toString("base64") };
      return [path, { ...content, mode: stats.mode & 0o777 }];
    });
  return Object.fromEntries(entries);
}

export function unpack(files) {
  for (const [path, file] of Object.entries(files)) {
    const target = join(PLACE, path);
    if (!file) mkdirSync(target);
    else {
      writeFileSync(target, file.text?.replaceAll(HOST, currentProcess().host) ?? Buffer.from(file.base64, "base64"));
      chmodSync(target, file.mode);
    }
  }
}
