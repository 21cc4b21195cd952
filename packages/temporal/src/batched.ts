interface Waiter<Item> {
  readonly item: Item;
  resolve(): void;
  reject(error: unknown): void;
}

export interface BatchOptions {
  readonly most: number;
  /** Whether a failure may be the fault of one item. Each item of the batch is then tried alone. */
  blamesItem(error: unknown): boolean;
}

/** Does one batch at a time. Items that arrive meanwhile share the next. */
export function batched<Item>(
  perform: (items: Item[]) => Promise<unknown>,
  { most, blamesItem }: BatchOptions,
): (item: Item) => Promise<void> {
  const waiting: Waiter<Item>[] = [];
  let busy = false;

  async function settle(batch: Waiter<Item>[]): Promise<void> {
    try {
      await perform(batch.map(({ item }) => item));
      for (const { resolve } of batch) resolve();
    } catch (error) {
      if (batch.length > 1 && blamesItem(error)) for (const waiter of batch) await settle([waiter]);
      else for (const { reject } of batch) reject(error);
    }
  }

  async function drain(): Promise<void> {
    busy = true;
    while (waiting.length > 0) await settle(waiting.splice(0, most));
    busy = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!busy) void drain();
    });
}
