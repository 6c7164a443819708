- id: dimcheck
  name: dimcheck
  description: Finds CUDA launches whose shape does not fit their kernel or their data.
  entry: dimcheck
  language: system
  files: \.(cu|cuh)$
  # One run shares its precompiled headers between files, and is parallel itself.
  require_serial: true
