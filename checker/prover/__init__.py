"""Search for proofs and witnesses. A fault here costs a verdict, and cannot grant one."""
