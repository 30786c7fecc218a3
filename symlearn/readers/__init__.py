"""Claim files, certificates, tables and graphs, as people save them."""
