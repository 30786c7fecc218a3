"""The rules for integrals and infinite series. Both are called *quantities* here.

One that does not converge absolutely is 0 in the logic, so each rule demands or concludes `finite(...)`.
"""
