"""Workers that can be killed, executors, and budgets of work."""
