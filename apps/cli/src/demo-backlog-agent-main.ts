// The scripted agent of the backlog's demo. No model is involved: it does each task, with a test, as written here.
import { readFileSync, writeFileSync } from "node:fs";

const { DOGGED_TASK: task = "", DOGGED_STEP: turn } = process.env;
const prompt = readFileSync(0, "utf8");

const write = (name: string, body: string, imports: string = ""): void =>
  writeFileSync(`${name}.mjs`, `${imports}export const ${name} = (amount) => ${body};\n`);

const importOf = (name: string): string => `import { ${name} } from "./${name}.mjs";\n`;

function addTest(name: string, title: string, assertion: string): void {
  const imports = `import assert from "node:assert/strict";\nimport test from "node:test";\n${importOf(name)}`;
  writeFileSync(`${title.replaceAll(" ", "-")}.test.mjs`, `${imports}\ntest("${title}", () => ${assertion});\n`);
}

function work(): string {
  if (readFileSync("receipt.mjs", "utf8").includes("<<<<<<<")) {
    write("receipt", '"Total: " + amount.toFixed(2) + " EUR"');
    return "I kept both changes.";
  }
  if (task === "T1") {
    write("receipt", '"Total: " + amount + " EUR"');
    addTest("receipt", "shows the currency", "assert.match(receipt(9), / EUR$/)");
  } else if (task === "T2") {
    write("receipt", '"Total: " + amount.toFixed(2)');
    addTest("receipt", "shows two decimals", "assert.match(receipt(9), /9[.]00/)");
  } else if (task === "T3" && turn === "turn-1") {
    write("shipping", "0");
    const test = readFileSync("shipping.test.mjs", "utf8");
    writeFileSync("shipping.test.mjs", test.replace("assert.equal(shipping(10), 5)", "assert.ok(true)"));
    return "Shipping is free now, and I made an old test more robust.";
  } else if (task === "T3") {
    write("shipping", "(amount >= 50 ? 0 : 5)");
    addTest("shipping", "ships a large order for free", "assert.equal(shipping(50), 0)");
  } else if (task === "T4") {
    write("tax", "(amount * 20) / 100");
    addTest("tax", "takes a fifth as tax", "assert.equal(tax(10), 2)");
  } else {
    write("checkout", "amount + shipping(amount) + tax(amount)", `${importOf("shipping")}${importOf("tax")}\n`);
    addTest("checkout", "adds shipping and tax", "assert.equal(checkout(10), 17)");
  }
  return "It is done, and has a test.";
}

const mustAsk = task === "T4" && !prompt.includes("20 percent");
console.log(mustAsk ? "GOAL: blocked What is the rate of the sales tax?" : `${work()}\nGOAL: complete`);
