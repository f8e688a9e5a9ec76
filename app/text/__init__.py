"""Numbers, formulas and HTML as they are written for people."""
