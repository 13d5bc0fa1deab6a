! A program written for rocBLAS's Fortran module: y = 2 * A * x + y, and the largest entry of y, with 64-bit integers.
program module_test
    use iso_c_binding
    use rocblas
    use rocblas_enums
    implicit none

    interface
        function gpu_open() bind(c)
            import
            integer(c_int) :: gpu_open
        end function gpu_open

        function gpu_allocate(bytes) bind(c)
            import
            integer(c_size_t), value :: bytes
            type(c_ptr) :: gpu_allocate
        end function gpu_allocate
    end interface

    real(c_double), target :: a(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), x(3) = [1, 0, -2], y(2) = [1, 1]
    real(c_double), target :: alpha = 2, beta = 1
    integer(c_int64_t), target :: largest = -1
    integer(c_int) :: mode = -1
    type(c_ptr), target :: handle
    type(c_ptr) :: device_a, device_x, device_y

    if (gpu_open() == 0) error stop 'no device'
    device_a = gpu_allocate(c_sizeof(a))
    device_x = gpu_allocate(c_sizeof(x))
    device_y = gpu_allocate(c_sizeof(y))
    call rocblas_initialize()
    call check(rocblas_create_handle(c_loc(handle)))
    call check(rocblas_get_pointer_mode(handle, mode))
    call check(rocblas_set_matrix(2, 3, 8, c_loc(a), 2, device_a, 2))
    call check(rocblas_set_vector(3, 8, c_loc(x), 1, device_x, 1))
    call check(rocblas_set_vector(2, 8, c_loc(y), 1, device_y, 1))
    call check(rocblas_dgemv(handle, rocblas_operation_none, 2, 3, c_loc(alpha), device_a, 2, device_x, 1, &
                             c_loc(beta), device_y, 1))
    call check(rocblas_idamax_64(handle, 2_c_int64_t, device_y, 1_c_int64_t, c_loc(largest)))
    call check(rocblas_get_vector(2, 8, device_y, 1, c_loc(y), 1))
    if (any(nint(y) /= [-17, -19]) .or. largest /= 2) error stop 'wrong result'
    if (mode /= rocblas_pointer_mode_host .or. .not. rocblas_is_managing_device_memory(handle)) error stop 'wrong mode'
    if (rocblas_dscal(c_null_ptr, 1, c_loc(alpha), device_y, 1) /= rocblas_status_invalid_handle) error stop 'no error'
    call check(rocblas_destroy_handle(handle))

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= rocblas_status_success) error stop 'a call failed'
    end subroutine check
end program module_test
