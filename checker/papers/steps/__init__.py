"""Checking the lines of a document: proofs, small instances, repairs and alarms."""
