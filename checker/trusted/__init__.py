"""All that must be right. It imports nothing from the rest of the package."""
