"""Sums of a kernel over rows and over pairs of rows, in bounded memory."""
