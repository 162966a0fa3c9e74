"""What is to be decided of each link and each bound, and when a failure is the author's."""
