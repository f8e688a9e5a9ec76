"""The parts of the command line that read a file. Nothing here imports Panel."""
