"""The claim language: terms with sorts and binders, the parser, the printer, and claims."""
