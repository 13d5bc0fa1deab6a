/* ScaLAPACK 2.2.1's real condition estimators read their result before they set it. Ranks then disagree and deadlock,
 * on any BLAS. Preloading this clears it first, as Reference-ScaLAPACK/scalapack#122 does. */
#include <dlfcn.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

typedef void estimator(void *n, void *v, void *iv, void *jv, void *descv, void *x, void *ix, void *jx, void *descx,
                       void *signs, void *estimate, void *kase);
EXPORT estimator pslacon_, pdlacon_;

static estimator *original(const char *name) {
    void *address = dlsym(RTLD_NEXT, name);
    estimator *function = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

void pslacon_(void *n, void *v, void *iv, void *jv, void *descv, void *x, void *ix, void *jx, void *descx, void *signs,
              void *estimate, void *kase) {
    *(float *)estimate = 0;
    original(__func__)(n, v, iv, jv, descv, x, ix, jx, descx, signs, estimate, kase);
}

void pdlacon_(void *n, void *v, void *iv, void *jv, void *descv, void *x, void *ix, void *jx, void *descx, void *signs,
              void *estimate, void *kase) {
    *(double *)estimate = 0;
    original(__func__)(n, v, iv, jv, descv, x, ix, jx, descx, signs, estimate, kase);
}
