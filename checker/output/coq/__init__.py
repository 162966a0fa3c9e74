"""Certificates as Coq files. Coq checks them, so nothing here is trusted."""
