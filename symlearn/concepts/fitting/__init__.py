"""How nearly, and how widely, a class fits labelled points."""
