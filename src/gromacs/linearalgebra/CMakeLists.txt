mdprim_add_module(linearalgebra DEPENDS mdprim::reduction)
