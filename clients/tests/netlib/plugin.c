/* For netlib-interrupt-test: a library that calls the BLAS while the dynamic loader is locked. */
void multiply_and_check(void);

__attribute__((constructor)) static void start(void) {
    multiply_and_check();
    multiply_and_check();
}
