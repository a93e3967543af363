"""Tables as people save them.

Nothing is guessed or dropped: a cell that cannot be used is named by its row.
"""
