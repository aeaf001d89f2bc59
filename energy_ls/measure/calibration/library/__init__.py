"""Makes the table of library prices from timed scenes and from the libraries' bytecode."""
