"""The value of an expression of `theory` on data. No other part holds a theorem's formula."""
