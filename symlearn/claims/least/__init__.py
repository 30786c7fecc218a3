"""The least integer that meets a condition, and the sample sizes that are such integers."""
