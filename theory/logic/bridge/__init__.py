"""The two-way bridge between the kernel's terms and SymPy. Nothing here is trusted with a verdict."""
