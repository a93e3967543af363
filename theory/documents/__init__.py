"""From LaTeX files to the chains of relations in their displays, as TeX would see them."""
