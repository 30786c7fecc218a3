"""Read a paper from its LaTeX source: its displays, and what the text around them assumes."""
