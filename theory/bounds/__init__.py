"""The paper's results and those beyond it: stated, derived and printed."""
