#include <fmt/core.h>

#include "kernels/cuda/check.hpp"
#include "kernels/cuda/machine.hpp"
#include "solver/device/device.hpp"

namespace lbm {
namespace {

using cuda::check;

/// Releasing can fail only after an earlier error, which has been reported.
template <auto Release>
struct Releaser {
  template <class T>
  void operator()(T* handle) const {
    static_cast<void>(Release(handle));
  }
};

using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Graph = std::unique_ptr<CUgraph_st, Releaser<cudaGraphDestroy>>;

class GpuDevice final : public Device {
 public:
  GpuDevice() {
    int count = 0;
    const cudaError_t found = cudaGetDeviceCount(&count);
    if (found == cudaErrorInsufficientDriver) {
      throw ResourceError(fmt::format("there is no NVIDIA driver for CUDA {}.", CUDART_VERSION / 1000));
    }
    if (found == cudaErrorNoDevice) throw ResourceError("the NVIDIA driver shows none.");
    check(found, "answer");
    check(cudaSetDevice(0), "start");
    check(cudaGetDeviceProperties(&properties_, 0), "give its properties");
    cuda::check_kernels_fit();
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
  }

  bool is_gpu() const override { return true; }
  std::string description() const override { return fmt::format("GPU ({})", std::string(properties_.name)); }

  Index free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "count its memory");
    // Kernels, their stacks and graphs are loaded on first use, and allocations are rounded up.
    constexpr Index reserve = Index{256} << 20;
    return std::max<Index>(0, static_cast<Index>(free) - reserve);
  }

  Memory allocate(Index bytes) override {
    void* data = nullptr;
    check(cudaMalloc(&data, std::max<Index>(bytes, 1)), "allocate memory");
    Memory memory(data, [](void* pointer) { Releaser<cudaFree>()(pointer); });
    clear(data, bytes);
    return memory;
  }

  Memory allocate_staging(Index bytes) override {
    void* data = nullptr;
    check(cudaMallocHost(&data, std::max<Index>(bytes, 1)), "allocate page-locked host memory");
    return {data, [](void* pointer) { Releaser<cudaFreeHost>()(pointer); }};
  }

  void copy(void* to, const void* from, Index bytes) override {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copy memory");
    wait();
  }

  void clear(void* memory, Index bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clear memory");
  }

  const KernelsByStorage& kernels() const override { return cuda::kernels(); }

  Queue queue() const override {
    const auto& blocks = properties_.maxGridSize;
    return {.stream = stream_.get(),
            .most_threads_per_block = std::min(properties_.maxThreadsPerBlock, properties_.maxThreadsDim[0]),
            .most_blocks = {blocks[0], blocks[1], blocks[2]},
            .most_shared_bytes = static_cast<int>(properties_.sharedMemPerBlockOptin),
            .multiprocessors = properties_.multiProcessorCount};
  }

  std::function<void()> record(const std::function<void()>& launches) override {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal), "begin a graph");
    cudaGraph_t captured = nullptr;
    try {
      launches();
    } catch (...) {
      if (cudaStreamEndCapture(stream_.get(), &captured) == cudaSuccess) Graph{captured}.reset();
      throw;
    }
    check(cudaStreamEndCapture(stream_.get(), &captured), "end a graph");
    const Graph graph(captured);
    cudaGraphExec_t instance = nullptr;
    check(cudaGraphInstantiate(&instance, graph.get(), 0), "instantiate a graph");
    return [replay = std::shared_ptr<CUgraphExec_st>(instance, Releaser<cudaGraphExecDestroy>()), this] {
      check(cudaGraphLaunch(replay.get(), stream_.get()), "launch a graph");
    };
  }

  void wait() override { check(cudaStreamSynchronize(stream_.get()), "finish its work"); }

 private:
  cudaDeviceProp properties_{};
  Stream stream_;
};

}  // namespace

std::unique_ptr<Device> open_gpu() {
  try {
    return std::make_unique<GpuDevice>();
  } catch (const std::runtime_error& error) {
    throw ResourceError(fmt::format("No usable GPU: {}", error.what()));
  }
}

}  // namespace lbm
