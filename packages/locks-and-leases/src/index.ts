export { holdersIn, openLeases } from "./leases.js";
export { type KeyedMutex, keyedMutex, type MutexOptions } from "./mutex.js";
export { type IsSpent, removeLeases } from "./remove.js";
export type { AcquireOptions, Attempt, Holder, Lease, LeaseOptions, Leases, LeasesOptions, Replace } from "./types.js";
export { type LockOptions, type LockTarget, withLock } from "./with-lock.js";
