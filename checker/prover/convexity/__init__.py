"""Steps about vectors and convex functions, proved as a weighted sum of known inequalities."""
