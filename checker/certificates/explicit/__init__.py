"""The search for explicit proofs. The kernel checks what it finds, so none of it is trusted."""
