#include <clblast.h>

int main() {
    return clblast::ClearCache() != clblast::StatusCode::kSuccess;
}
