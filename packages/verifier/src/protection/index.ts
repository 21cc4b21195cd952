export { protectionOf, protectsFile, protectsLink, type Role, type RoleOf, rolesOf } from "./guarding.js";
export { hiddenFiles } from "./hidden-files.js";
export { withTestsOf } from "./inline-tests.js";
export { repairManifest } from "./manifests.js";
export { isSameCode } from "./outline.js";
export { isTestPath } from "./patterns.js";
export { describeProtection, extendProtection, type ProtectionRequest, planProtection } from "./plan.js";
export { type EditReview, type ReviewOptions, reviewEdit } from "./review.js";
