// Compiled into each user of dimcheck::gtest, against that user's own GoogleTest, so that tests
// are judged even if none of them includes the header.
#include <dimcheck/gtest.h>
