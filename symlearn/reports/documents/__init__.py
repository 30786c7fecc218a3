"""The findings of `check` and `audit` as documents."""

INTERRUPTED = "The run was interrupted, so some statements are missing."
