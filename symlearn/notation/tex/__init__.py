"""Read formulas in LaTeX: tokens, macros, boxes, a tree of meanings, and at last a claim."""
