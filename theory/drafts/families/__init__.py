"""Branches of mathematics. Each module or folder here is one, and names its class `FAMILY`.

A family plugs into the reader, the proof search and the hunt for counterexamples by overriding
parts of `reading.family.Family`. It is found by being here, so adding one touches nothing else.
"""
