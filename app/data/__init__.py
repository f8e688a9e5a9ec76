"""What can be clustered: the examples, and a visitor's own data."""
