"""Tables as people save them: points, labelled points, 0/1 matrices and graphs."""
