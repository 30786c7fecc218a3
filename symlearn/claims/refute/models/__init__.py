"""The search for a model in which a claim about sequences, vectors, functions or random variables fails."""
