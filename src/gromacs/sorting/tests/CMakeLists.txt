mdprim_add_test(sorting
    SOURCES scan.cpp select.cpp sort.cpp surroundings.cpp
    LIBRARIES mdprim::sorting OpenMP::OpenMP_CXX hwy::hwy)
