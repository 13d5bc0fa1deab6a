# Each layer is an object library that sees its own folder and the layer below: api -> blas -> gemm -> device.
add_subdirectory(api)
