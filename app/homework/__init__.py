"""A teacher's assignments, the records that students hand in, and their marks."""
