- id: dimcheck
  name: dimcheck
  description: Finds CUDA launches whose shape does not fit their kernel or their data.
  entry: dimcheck --with-dependents
  language: python
  files: &sources \.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tcc|tpp)$
  # One run shares its precompiled headers between files, and is parallel itself.
  require_serial: true
- id: dimcheck-system
  name: dimcheck
  description: The same, with the dimcheck on PATH, so that nothing is built.
  entry: dimcheck --with-dependents
  language: system
  files: *sources
  require_serial: true
