packages:
  - packages/*
  - apps/*
  - tooling/*

updateNotifier: false
engineStrict: true

overrides:
  # The version that knip pins needs Node 22.
  strip-json-comments: 5.0.3

# Newer majors of vitest, fast-check and commander need Node 22.
catalog:
  "@types/node": ^20.19.0
  commander: ^14.0.3
  fast-check: 4.11.1
  picomatch: ^4.0.3
  proper-lockfile: ^4.1.2
  rolldown: 1.5.1
  typescript: 7.1.2
  vitest: 4.1.12
  yaml: ^2.8.1
  zod: ^4.6.7

# Temporal's SDK brings these. Their binaries come as packages, so their install scripts are not needed.
allowBuilds:
  "@swc/core": false
  protobufjs: false
