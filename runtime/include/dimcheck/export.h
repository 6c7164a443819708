#ifndef DIMCHECK_EXPORT_H
#define DIMCHECK_EXPORT_H

/// Marks what libdimcheck-rt.so exports. Everything else in it is hidden.
#define DIMCHECK_API __attribute__((visibility("default")))

#endif
