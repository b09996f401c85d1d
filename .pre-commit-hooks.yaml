# Both hooks run the installed tools: see docs/install.md.
- id: ptxfmt
  name: ptxfmt
  description: Format PTX files in place.
  entry: ptxfmt -i
  language: system
  files: \.ptx$
  require_serial: true

- id: ptx-lint
  name: ptx-lint
  description: Check that ptxas would accept PTX files, and look for bugs in them.
  entry: ptx-lint --fail-on=correctness
  verbose: true # or warnings would be hidden
  language: system
  files: \.ptx$
  require_serial: true
