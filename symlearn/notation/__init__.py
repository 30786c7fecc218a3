"""Terms to and from LaTeX, and as a reader would write them."""
