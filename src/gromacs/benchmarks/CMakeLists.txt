# Benchmarks of the library as a whole.
mdprim_add_benchmark(library KERNEL_SOURCES every_call.cpp LIBRARIES mdprim::mdprim OpenMP::OpenMP_CXX)
