"""The checker of format 2: quantifiers and the sorts beyond numbers, as a layer above the scalar checker.

Its formulas are read in classical logic with total functions. Where the language gives a term no value, the
term stands for 0 here. That a claim never reaches such a term is a separate formula, which a proof must
establish like any other. So no rule has to notice an undefined term, and no exception closes a goal.

A formula that mentions a random variable outside E, Var and Pr is known to hold almost surely.
"""
