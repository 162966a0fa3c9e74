"""From trees to terms, in the context of their place in the document."""
