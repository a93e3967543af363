"""Numbers as they are written with a decimal point or a decimal comma."""

import polars as pl

MARKS = {".": "point", ",": "comma"}


def parsed(text: pl.Series, mark: str) -> pl.Series:
    """Null where a cell is no number with this decimal mark.

    Digits may be grouped, and 5% is 0.05.
    """
    group = f"[{',' if mark == '.' else '.'}'’\\s]"
    cell = pl.col("cell")
    bare = cell.str.replace_all("−", "-").str.strip_suffix("%").str.strip_chars()
    grouped = cell.str.contains(rf"^[-+]?[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+([{mark}][0-9]*)?$")
    ungrouped = (
        pl.when(grouped)
        .then(cell.str.replace_all(group, ""))
        .when(~cell.str.contains(group))
        .then(cell)
    )
    number = cell.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    values = text.to_frame("cell").select(bare).select(ungrouped).select(number).to_series()
    return values.zip_with(~text.str.ends_with("%"), values / 100)


def evident_marks(text: pl.Series) -> set[str]:
    """The marks without which some cell is no number: 0,5 shows one, and 1,234 does not."""
    point, comma = (parsed(text, mark).is_not_null() for mark in MARKS)
    return {
        mark
        for mark, only in zip(MARKS, (point & ~comma, comma & ~point), strict=True)
        if only.any()
    }
