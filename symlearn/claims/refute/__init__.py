"""The search for counterexamples. All of it guesses; `kernel.counterexample` concludes."""
