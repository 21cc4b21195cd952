import { createSemaphore, mapBounded, type Release, type Semaphore } from "@dogged/scheduler";

/** One item's part in a concurrency limit, and in the limits around that one. */
export interface ItemSlot {
  /** Call it when the item begins to wait for a person. The next item may then begin. */
  stepAside(): void;
  /** Await it before each piece of the item's work, and release it afterwards. */
  acquire(): Promise<Release>;
}

/** After `end`, work that the item leaves behind no longer counts. */
function createSlot(slots: Semaphore, outer: ItemSlot | undefined, beginNext: () => void): ItemSlot & { end(): void } {
  let held: Promise<Release> | undefined;
  let atWork = 0;
  let hasEnded = false;
  const free = (): void => {
    void held?.then((release) => release());
    held = undefined;
  };
  return {
    stepAside(): void {
      beginNext();
      outer?.stepAside();
    },
    async acquire(): Promise<Release> {
      atWork++;
      const releaseOuter = await outer?.acquire();
      if (!hasEnded) held ??= slots.acquire();
      await held;
      return () => {
        atWork--;
        releaseOuter?.();
        // Work that follows at once keeps the slot, so that items do not take turns.
        setImmediate(() => atWork === 0 && free());
      };
    },
    end(): void {
      hasEnded = true;
      free();
      beginNext();
    },
  };
}

/**
 * Maps `items` with at most `limit` of them at work, and gives the results in order. An item that waits for a person
 * does not count. `outer` is the slot of the item that these lie in. Without a limit that binds, they get that one.
 */
export async function mapItems<Item, Result>(
  items: readonly Item[],
  { limit, outer }: { readonly limit: number; readonly outer?: ItemSlot | undefined },
  map: (item: Item, index: number, slot: ItemSlot | undefined) => Promise<Result>,
): Promise<Result[]> {
  if (limit >= items.length) return Promise.all(items.map((item, index) => map(item, index, outer)));
  const slots = createSemaphore(limit);
  const results: Promise<Result>[] = [];
  const begin = (item: Item, index: number): Promise<void> =>
    new Promise((beginNext, fail) => {
      const slot = createSlot(slots, outer, beginNext);
      const result = map(item, index, slot);
      results.push(result);
      void result.catch(fail).then(() => slot.end());
    });
  await mapBounded(items, limit, begin);
  return Promise.all(results);
}
