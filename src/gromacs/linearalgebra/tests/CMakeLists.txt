mdprim_add_test(linearalgebra
    SOURCES updates.cpp
    LIBRARIES mdprim::linearalgebra OpenMP::OpenMP_CXX)
