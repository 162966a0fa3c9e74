"""Reading a document sentence by sentence, into entries of its context and lines to check."""
