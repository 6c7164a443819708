dimcheck_add_unit_test(model-test SOURCES Formula.cpp JudgeTest.cpp PolynomialTest.cpp SearchTest.cpp
                                         TermTest.cpp
                       LIBRARIES dimcheck-model)
