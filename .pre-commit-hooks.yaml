- id: boundcheck
  name: boundcheck
  description: Check each changed .proof derivation.
  entry: boundcheck check
  language: python
  files: \.proof$
  require_serial: true  # boundcheck spreads the files over the cores itself
