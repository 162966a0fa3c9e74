"""The public functions, and the jobs that they send to a worker."""
