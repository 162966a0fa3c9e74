"""Inner products and norms, reduced to statements about numbers."""
