"""Arguments about vectors: norms, gradients, minimisers and iterates. See docs/vectors.md."""
