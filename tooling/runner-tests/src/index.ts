export { installRunners, type Runners } from "./install.js";
