// An nvcc that is older than its host compiler trips over that compiler's standard headers.
#include <cmath>
#include <functional>
#include <memory>
#include <span>

__global__ void halve(float* value) { *value /= 2; }

int main() { halve<<<1, 1>>>(std::span<float>().data()); }
