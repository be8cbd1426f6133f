// Times the header from generate.py that the macro KERNEL names. It prints MLUPS, on a GPU for each of
// several block shapes. Ghost layers are never exchanged, which favours the peer.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

#define RESTRICT __restrict__
#ifdef __CUDACC__
#define FUNC_PREFIX __global__
#define ON_DEVICE __device__
#define TABLE __constant__
// clang-format off
#define LAUNCH <<<grid, block>>>
// clang-format on
static dim3 grid, block;
#else
#include <immintrin.h>
#include <sys/mman.h>
#define FUNC_PREFIX static
#define ON_DEVICE
#define TABLE constexpr
#define LAUNCH
#endif

#include KERNEL

namespace {

constexpr long side = cells + 2;
constexpr long direction_stride = row_stride * side * side;
constexpr long huge_page = 2 << 20;
/// Shifts a field so that the first cell after each row's ghost is aligned.
constexpr long lead = 31;
constexpr long field_bytes = (4 * (lead + 27 * direction_stride) / huge_page + 2) * huge_page;
constexpr float omega = 1.9F;

#ifdef __CUDACC__
void check(cudaError_t error, const std::string& action) {
  if (error != cudaSuccess) throw std::runtime_error("cannot " + action + ": " + cudaGetErrorString(error));
}

void* allocate(long bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate a field");
  return memory;
}

void finish() {
  check(cudaGetLastError(), "launch a kernel");
  check(cudaDeviceSynchronize(), "run a kernel");
}

void set_block(int x, int y, long width, long height) {
  block = dim3(x, y);
  grid = dim3((width + x - 1) / x, (height + y - 1) / y, height);
}

__managed__ bool all_finite = true;

template <class Action>
__global__ void visit(Action action) {
  const long x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < row_stride) action(x, blockIdx.y, blockIdx.z);
}

template <class Action>
void for_each_cell(Action action) {
  set_block(128, 1, row_stride, side);
  visit LAUNCH(action);
  finish();
}
#else
void* allocate(long bytes) {
  void* memory = std::aligned_alloc(huge_page, bytes);
  if (memory == nullptr) throw std::runtime_error("cannot allocate a field");
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void finish() {}

bool all_finite = true;

/// Shares the planes among threads as the kernel does, so that each first touches its own memory.
template <class Action>
void for_each_cell(Action action) {
#pragma omp parallel for schedule(static)
  for (long z = 0; z < side; ++z) {
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    for (long y = 0; y < side; ++y)
      for (long x = 0; x < row_stride; ++x) action(x, y, z);
  }
}
#endif

ON_DEVICE long offset(long x, long y, long z, int direction) {
  return x + row_stride * (y + side * z) + direction * direction_stride;
}

/// The Taylor-Green vortex at equilibrium, less the lattice weights, as lbmpy stores it.
float* new_vortex() {
  float* field = static_cast<float*>(allocate(field_bytes)) + lead;
  for_each_cell([=] ON_DEVICE(long x, long y, long z) {
    constexpr float k = 6.2831853F / cells;
    const float u = 0.05F * sinf(k * x) * cosf(k * y) * cosf(k * z);
    const float v = -0.05F * cosf(k * x) * sinf(k * y) * cosf(k * z);
    for (int i = 0; i < 27; ++i) {
      const int* c = directions + 3 * i;
      const float weight = 8.0F / 27 / (1 << 2 * (c[0] * c[0] + c[1] * c[1] + c[2] * c[2]));
      const float along = c[0] * u + c[1] * v;
      field[offset(x, y, z, i)] = weight * (3 * along + 4.5F * along * along - 1.5F * (u * u + v * v));
    }
  });
  return field;
}

/// Reads the exponent's bits, because fast-math compiles std::isfinite away.
void require_finite(const float* field) {
  for_each_cell([=] ON_DEVICE(long x, long y, long z) {
    constexpr std::uint32_t exponent = 0x7f800000;
    for (int i = 0; i < 27; ++i) {
      std::uint32_t bits = 0;
      memcpy(&bits, field + offset(x, y, z, i), sizeof bits);
      if ((bits & exponent) == exponent) all_finite = false;
    }
  });
  if (!all_finite) throw std::runtime_error("the result is not finite");
}

/// The median of five rounds of about 0.2 s, after warming up.
double mlups(float* even, float* odd) {
  const auto seconds_per_pair = [=](long pairs) {
    const auto start = std::chrono::steady_clock::now();
    for (long i = 0; i < pairs; ++i) {
      step(false, even, odd, omega);
      step(true, odd, even, omega);
    }
    finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / pairs;
  };
  seconds_per_pair(1);
  const long pairs = std::lround(std::ceil(0.2 / seconds_per_pair(2)));
  std::array<double, 5> rounds{};
  for (double& seconds : rounds) seconds = seconds_per_pair(pairs);
  std::sort(rounds.begin(), rounds.end());
  return 2e-6 * cells * cells * cells / rounds[rounds.size() / 2];
}

}  // namespace

int main() try {
  float* even = new_vortex();
  float* odd = in_place ? even : new_vortex();
#ifdef __CUDACC__
  for (const auto& [x, y] : {std::pair{128, 1}, {256, 1}, {64, 2}, {32, 4}}) {
    set_block(x, y, cells, cells);
    std::printf("%.2f block %dx%d\n", mlups(even, odd), x, y);
  }
#else
  std::printf("%.2f\n", mlups(even, odd));
#endif
  require_finite(even);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
