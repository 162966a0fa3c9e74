"""What is written for people and for build servers."""
