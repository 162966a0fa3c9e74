"""Writing JSON certificates. Replay checks all of it, so nothing here is trusted."""
