"""The functions of the claim language: a record for each, a file for each family, and `registry` of all."""
