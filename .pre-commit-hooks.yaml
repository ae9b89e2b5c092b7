- id: greenrot
  name: greenrot lint
  description: Finds checks that are broken on their face. It runs the greenrot that is on PATH.
  entry: greenrot lint
  language: system
  files: \.(py|java|[cm]?[jt]s|[jt]sx|st)$
  # Each process reads all the test code, so one is faster than several.
  require_serial: true
