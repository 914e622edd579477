mdprim_add_module(gpu_utils DEPENDS mdprim::math)
