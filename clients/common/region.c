#include "region.h"

#include "gpu.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local void *(*allocate_on_device)(size_t bytes) = gpu_allocate;

void region_use_managed_memory(bool is_managed) {
    allocate_on_device = is_managed ? gpu_allocate_managed : gpu_allocate;
}

region region_allocate(size_t bytes, bool is_host) {
    return (region){is_host && bytes ? host_allocate(bytes, 1) : allocate_on_device(bytes), is_host};
}

void region_free(region self) {
    (self.is_host ? free : gpu_free)(self.start);
}

void region_write(region self, size_t offset, const void *from, size_t bytes) {
    if (!self.is_host) {
        gpu_upload(self.start + offset, from, bytes);
    } else if (self.start) {
        memcpy(self.start + offset, from, bytes);
    }
}

void region_read(region self, size_t offset, void *to, size_t bytes) {
    if (!self.is_host) {
        gpu_download(to, self.start + offset, bytes);
    } else if (self.start) {
        memcpy(to, self.start + offset, bytes);
    }
}

void region_fill(region self, unsigned char value, size_t bytes) {
    if (!self.is_host) {
        gpu_fill(self.start, value, bytes);
    } else if (self.start) {
        memset(self.start, value, bytes);
    }
}

void region_repeat(region self, size_t offset, size_t bytes) {
    if (self.is_host) {
        region_write(self, offset, self.start, bytes);
    } else {
        gpu_copy(self.start + offset, self.start, bytes);
    }
}

region region_of_pointers(const operand_shape *layout, char *first, bool is_host) {
    size_t count = (size_t)layout->batches;
    char **addresses = (char **)host_allocate(count, sizeof *addresses);
    for (int64_t batch = 0; first && batch < layout->batches; batch++) {
        addresses[batch] = first + batch * layout->stride * (int64_t)elements[layout->type].bytes;
    }
    region array = region_allocate(count * sizeof *addresses, is_host);
    region_write(array, 0, (const void *)addresses, count * sizeof *addresses);
    free((void *)addresses);
    return array;
}
