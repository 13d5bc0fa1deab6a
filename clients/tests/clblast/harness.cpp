#include "harness.h"

#include <cstring>
#include <random>
#include <stdexcept>

namespace {

void need(cl_int error, const char *action) {
    if (error) {
        throw std::runtime_error(std::string("OpenCL could not ") + action + ": error " + std::to_string(error));
    }
}

size_t chosen(const char *variable, size_t count) {
    const char *text = getenv(variable);
    size_t index = text ? strtoul(text, nullptr, 10) : 0;
    need(index < count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "find the device that is asked for");
    return index;
}

cl_device_id find_device() {
    constexpr cl_uint room = 64;
    cl_platform_id platforms[room];
    cl_device_id devices[room];
    cl_uint count = 0;
    need(clGetPlatformIDs(room, platforms, &count), "list its platforms");
    need(clGetDeviceIDs(platforms[chosen("CLBLAST_PLATFORM", count)], CL_DEVICE_TYPE_ALL, room, devices, &count),
         "list its devices");
    return devices[chosen("CLBLAST_DEVICE", count)];
}

Number random_number(const Kind &type) {
    thread_local std::minstd_rand generator; // NOLINT(bugprone-random-generator-seed): a failure must repeat
    auto draw = [] { return static_cast<double>(generator() % 5) - 2; };
    return {draw(), type.is_complex ? draw() : 0};
}

bool is_same(Number a, Number b) {
    auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return same(a.real(), b.real()) && same(a.imag(), b.imag());
}

} // namespace

cl_device_id device() {
    static cl_device_id found = find_device();
    return found;
}

bool device_has(const char *extension) {
    std::vector<char> all(1 << 16);
    need(clGetDeviceInfo(device(), CL_DEVICE_EXTENSIONS, all.size(), all.data(), nullptr), "list extensions");
    return strstr(all.data(), extension) != nullptr;
}

Queue::Queue(cl_command_queue_properties properties, cl_context shared) {
    cl_device_id id = device();
    cl_int error = shared ? clRetainContext(shared) : CL_SUCCESS;
    context = shared ? shared : clCreateContext(nullptr, 1, &id, nullptr, nullptr, &error);
    need(error, "make a context");
    commands = clCreateCommandQueue(context, id, properties, &error);
    need(error, "make a queue");
}

Queue::~Queue() {
    clFinish(commands);
    clReleaseCommandQueue(commands);
    clReleaseContext(context);
}

// It is never destroyed, since a driver may have shut down by then.
Queue &common() {
    static Queue *const made = new Queue;
    return *made;
}

size_t Shape::step() const {
    return spare + (storage == Storage::kBand ? below + above + 1 : layout == Layout::kColMajor ? rows : columns);
}

bool Shape::stores(size_t i, size_t j) const {
    return i > j ? i - j <= below : j - i <= above;
}

size_t Shape::place(size_t i, size_t j) const {
    bool by_columns = layout == Layout::kColMajor;
    size_t line = by_columns ? j : i, along = by_columns ? i : j, before = by_columns ? above : below;
    if (storage == Storage::kPacked) {
        return along + (before ? line * (line + 1) : line * (2 * rows - line - 1)) / 2;
    }
    return line * step() + (storage == Storage::kBand ? before + along - line : along);
}

size_t Shape::size() const {
    size_t lines = layout == Layout::kColMajor ? columns : rows;
    return storage == Storage::kPacked ? rows * (rows + 1) / 2 : lines * step() - spare;
}

Shape vector(size_t n, size_t increment) {
    return {n, 1, Layout::kRowMajor, Storage::kFull, SIZE_MAX, SIZE_MAX, increment - 1};
}

Shape square(size_t n, Layout layout, Triangle triangle, Storage storage, size_t k) {
    size_t width = storage == Storage::kBand ? k : SIZE_MAX;
    return {n, n, layout, storage, triangle == Triangle::kLower ? width : 0, triangle == Triangle::kLower ? 0 : width};
}

Operand::Operand(const Kind &of, const Shape &form, const Formula &formula, Queue &on)
    : step(form.step()), type(of), shape(form), owner(on), made((offset + form.size()) * of.bytes, '\xff') {
    for (size_t i = 0; i < shape.rows; i++) {
        for (size_t j = 0; j < shape.columns; j++) {
            if (shape.stores(i, j)) {
                type.write(&made[(offset + shape.place(i, j)) * type.bytes],
                           formula ? formula(i, j) : random_number(type));
            }
        }
    }
    cl_int error = CL_SUCCESS;
    buffer = clCreateBuffer(on.context, CL_MEM_COPY_HOST_PTR, made.size(), made.data(), &error);
    need(error, "make a buffer");
}

Operand::~Operand() {
    clReleaseMemObject(buffer);
}

Number Operand::operator()(size_t i, size_t j) const {
    return shape.stores(i, j) ? type.read(&made[(offset + shape.place(i, j)) * type.bytes]) : 0;
}

Number Operand::mirrored(size_t i, size_t j) const {
    if (i == j) {
        return (*this)(i, i).real();
    }
    return shape.stores(i, j) ? (*this)(i, j) : std::conj((*this)(j, i));
}

std::vector<char> Operand::download(size_t first, size_t count) const {
    std::vector<char> bytes(count);
    need(clEnqueueReadBuffer(owner.commands, buffer, CL_TRUE, first, count, bytes.data(), 0, nullptr, nullptr),
         "read a buffer");
    return bytes;
}

Number Operand::now(size_t i) const {
    return type.read(download((offset + shape.place(i, 0)) * type.bytes, type.bytes).data());
}

testing::AssertionResult Operand::is(const Formula &formula) const {
    std::vector<char> found = download(0, made.size());
    for (size_t i = 0; i < shape.rows; i++) {
        for (size_t j = 0; j < shape.columns; j++) {
            if (!shape.stores(i, j)) {
                continue;
            }
            size_t at = (offset + shape.place(i, j)) * type.bytes;
            Number room;
            type.write(&room, formula(i, j));
            if (!is_same(type.read(&found[at]), type.read(&room))) {
                return testing::AssertionFailure() << "element (" << i << ", " << j << ") is " << type.read(&found[at])
                                                   << ", not " << type.read(&room);
            }
            memcpy(&found[at], &made[at], type.bytes);
        }
    }
    return found == made ? testing::AssertionSuccess() : testing::AssertionFailure() << "a gap was written";
}

Formula constant(Number value) {
    return [=](size_t, size_t) { return value; };
}

Formula listed(const std::vector<double> &values) {
    return [values](size_t i, size_t) { return values[i]; };
}

Formula operated(const Formula &a, Transpose transpose) {
    if (transpose == Transpose::kNo) {
        return a;
    }
    return [=](size_t i, size_t j) { return transpose == Transpose::kYes ? a(j, i) : std::conj(a(j, i)); };
}

Formula product(const Formula &a, const Formula &b, size_t k) {
    return [=](size_t i, size_t j) {
        Number total = 0;
        for (size_t l = 0; l < k; l++) {
            total += a(i, l) * b(l, j);
        }
        return total;
    };
}

Formula scaled(Number alpha, const Formula &a, Number beta, const Formula &b) {
    return [=](size_t i, size_t j) { return alpha * a(i, j) + (b ? beta * b(i, j) : 0); };
}

Formula triangular_elements(const Kind &type, Diagonal diagonal) {
    return [&type, diagonal](size_t i, size_t j) {
        return i != j ? random_number(type) : diagonal == Diagonal::kUnit ? NAN : i % 3 ? 1 : -1;
    };
}

Formula with_diagonal(const Operand &a, Diagonal diagonal) {
    return [&a, diagonal](size_t i, size_t j) { return i == j && diagonal == Diagonal::kUnit ? 1 : a(i, j); };
}

std::vector<Options> options(bool transposing) {
    std::vector<Options> all;
    for (Layout layout : layouts) {
        for (Triangle triangle : triangles) {
            for (size_t i = 0; i < (transposing ? std::size(transposes) : 1); i++) {
                all.push_back({layout, triangle, transposes[i], all.size() % 2 ? Diagonal::kUnit : Diagonal::kNonUnit});
            }
        }
    }
    return all;
}

std::ostream &operator<<(std::ostream &out, const Options &o) {
    return out << "options " << static_cast<int>(o.layout) << ' ' << static_cast<int>(o.triangle) << ' '
               << static_cast<int>(o.transpose) << ' ' << static_cast<int>(o.diagonal);
}
