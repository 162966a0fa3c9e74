"""What a document has declared, defined and supposed, at each place in it."""
