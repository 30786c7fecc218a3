"""The statements about algorithms in Bshouty, Jackson and Tamon's paper."""
