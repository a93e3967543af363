- id: fracbound
  name: fracbound
  description: Find the slips in the mathematics of a LaTeX draft.
  entry: fracbound check
  language: python
  files: (?i)\.(tex|ltx)$
  require_serial: true # One run already uses all cores.
  verbose: true # Warnings let a commit pass, and would be hidden.
