"""The statements about algorithms in Bshouty's composition paper."""
