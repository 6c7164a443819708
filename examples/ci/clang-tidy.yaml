# Merge these lines into your .clang-tidy, and run clang-tidy with --load=libdimcheck-tidy.so.
Checks: 'dimcheck-*'
WarningsAsErrors: 'dimcheck-*'
HeaderFilterRegex: '\.(cuh|cu|h|hpp|inl)$'
