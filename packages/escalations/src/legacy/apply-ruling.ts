export { resolveEscalation as applyRuling } from "./resolve.ts";
