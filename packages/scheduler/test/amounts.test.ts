import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { coalesce, createBudget, estimateTokens } from "../src/index.js";

describe("budget", () => {
  it("matches whole-cent bookkeeping under any order of calls", () => {
    const step = fc.tuple(fc.constantFrom("reserve", "settle", "refund"), fc.nat(60), fc.nat());
    const property = fc.property(fc.nat(200), fc.array(step, { maxLength: 40, size: "max" }), (limit, steps) => {
      const budget = createBudget(limit / 100);
      const held = [];
      const total = (key) => held.reduce((sum, entry) => sum + (entry[key] ?? 0), 0);
      for (const [action, cents, pick] of steps) {
        const entry = held[pick % held.length];
        if (action === "reserve") {
          const reservation = budget.reserve(cents / 100);
          expect(reservation !== undefined).toBe(total("spent") + total("reserved") + cents <= limit);
          if (reservation) held.push({ reservation, reserved: cents });
        } else if (entry) {
          entry.reservation[action](cents / 100);
          entry.reserved = 0;
          if (action === "settle") entry.spent ??= cents;
        }
        const [spent, reserved] = [total("spent"), total("reserved")];
        expect([budget.spent, budget.reserved, budget.remaining]).toEqual(
          [spent, reserved, Math.max(0, limit - spent - reserved)].map((amount) => amount / 100),
        );
      }
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  it("carries on from earlier spending, and counts without a limit", () => {
    expect(createBudget(10, { spent: 7 }).reserve(4)).toBeUndefined();
    const budget = createBudget(Infinity, { spent: 1 });
    budget.reserve(1e15).settle(2);
    expect([budget.spent, budget.remaining]).toEqual([3, Infinity]);
  });

  it.each([-1, Number.NaN, Infinity])("refuses the amount %s and keeps the reservation", (amount) => {
    const budget = createBudget(10);
    expect(() => budget.reserve(amount)).toThrow("estimate must be");
    expect(() => budget.reserve(3).settle(amount)).toThrow("actual must be");
    expect([budget.reserved, budget.spent]).toEqual([3, 0]);
  });
});

describe("estimateTokens", () => {
  // The counts are those of the cl100k_base tokenizer.
  it.each([
    ["The test failed because the configuration file could not be read. Please fix the error and run it again.", 21],
    ["測試失敗了，因為無法讀取設定檔。請修復錯誤後重新執行。", 41],
    ["設定ファイルを読み込めなかったため、テストは失敗しました。修正してから再実行してください。", 40],
    ["설정 파일을 읽을 수 없어서 테스트가 실패했습니다. 오류를 고친 뒤 다시 실행하세요.", 37],
    ["Le test a échoué, car le fichier de réglages n'a pas pu être lu. Corrigez l'erreur, puis réessayez.", 35],
    ["Kiểm thử thất bại vì không đọc được tệp cấu hình. Hãy sửa lỗi rồi chạy lại.", 38],
    ["Testi epäonnistui, koska asetustiedostoa ei voitu lukea. Korjaa virhe ja yritä uudelleen.", 37],
    ["Η δοκιμή απέτυχε επειδή το αρχείο ρυθμίσεων δεν διαβάστηκε.", 53],
    ["🎉🚀👩‍💻✅", 15],
    ["", 0],
  ])("does not undercount %j", (text, tokens) => {
    expect(estimateTokens(text)).toBeGreaterThanOrEqual(tokens);
    expect(estimateTokens(text)).toBeLessThanOrEqual(tokens * 2.5);
  });
});

describe("coalesce", () => {
  const sizesOf = (bytes) => coalesce(bytes, { key: () => "same", bytes: (size) => size });

  it("fills a batch up to 5 tasks or 100,000 bytes", () => {
    expect(sizesOf([1, 2, 3, 4, 5, 6])).toEqual([[1, 2, 3, 4, 5], [6]]);
    expect(sizesOf([60_000, 40_000, 1])).toEqual([[60_000, 40_000], [1]]);
  });

  it("leaves an oversized task alone without closing its neighbours' batch", () => {
    expect(sizesOf([1, 100_001, 2])).toEqual([[1, 2], [100_001]]);
  });

  it("places each task once, in order, only beside its own key and within the limits", () => {
    const tasks = fc.array(fc.record({ key: fc.constantFrom("a", "", undefined), bytes: fc.nat(12) }), {
      maxLength: 30,
    });
    const property = fc.property(tasks, (given) => {
      const indexes = [...given.keys()];
      const options = { key: (n) => given[n].key, bytes: (n) => given[n].bytes, maxCount: 3, maxBytes: 10 };
      const batches = coalesce(indexes, options);
      expect(batches.flat().sort((a, b) => a - b)).toEqual(indexes);
      for (const batch of batches.filter(({ length }) => length > 1)) {
        expect(batch).toEqual(batch.toSorted((a, b) => a - b).slice(0, 3));
        expect(batch.every((n) => given[n].key !== undefined && given[n].key === given[batch[0]].key)).toBe(true);
        expect(batch.reduce((sum, n) => sum + given[n].bytes, 0)).toBeLessThanOrEqual(10);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});
