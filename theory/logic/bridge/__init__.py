"""The two-way bridge between the kernel's terms and SymPy. It is not trusted with a verdict."""
