import { githubCases } from "./github-cases.js";

githubCases();
