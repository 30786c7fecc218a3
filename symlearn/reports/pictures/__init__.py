"""Pictures of results. Labels and verdicts in them are exact; positions and shading are floats."""
