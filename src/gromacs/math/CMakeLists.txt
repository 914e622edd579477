mdprim_add_module(math)
