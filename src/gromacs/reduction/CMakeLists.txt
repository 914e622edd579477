mdprim_add_module(reduction DEPENDS mdprim::gpu_utils)
