"""Telling a build whether an edit broke a bound: baselines, JUnit XML and GitHub annotations."""
