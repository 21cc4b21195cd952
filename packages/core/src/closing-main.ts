// Takes a step's closing snapshot for the keeper. Its arguments are a `ClosingPlace` as JSON, the root, the store and
// the file with the rules.
import { readFileSync } from "node:fs";
import { openSnapshots, snapshotRulesSchema } from "@dogged/workspace";
import { closingPlaceSchema, readClosing, recordClosing } from "./guard/closing.js";

const [json = "", root = "", store = "", rulesFile = ""] = process.argv.slice(2);
const place = closingPlaceSchema.parse(JSON.parse(json));
const rules = snapshotRulesSchema.parse(JSON.parse(readFileSync(rulesFile, "utf8")));
if (!readClosing(place.file)) void recordClosing(openSnapshots({ root, store, rules }), place);
