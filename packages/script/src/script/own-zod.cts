// Scripts get zod's CommonJS build. Were they given the build that Dogged imports, a bundler could drop none of it,
// and every command would pay for loading all of zod.
module.exports = { zod: require("zod") };
