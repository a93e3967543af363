"""The commands of the symbolic half. They import what they need when they run, so that `--help` is quick."""
