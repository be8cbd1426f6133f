#include <bit>

#include <fmt/format.h>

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

/// For calls that may fail without harm. The next launch would otherwise report the failure as its own.
bool succeeds(cudaError_t result) {
  static_cast<void>(cudaGetLastError());
  return result == cudaSuccess;
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

class GpuMarker final : public Marker {
 public:
  explicit GpuMarker(cudaStream_t stream) : stream_(stream) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "create an event");
    event_.reset(event);
  }

  void set() override { check(cudaEventRecord(event_.get(), stream_), "record an event"); }
  void wait() const override { check(cudaEventSynchronize(event_.get()), "finish its work"); }
  double seconds_since(const Marker& earlier) const override {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, static_cast<const GpuMarker&>(earlier).event_.get(),
                               event_.get()),
          "time its work");
    return milliseconds / 1e3;
  }

 private:
  cudaStream_t stream_;
  std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>> event_;
};

class GpuDevice final : public Device {
 public:
  explicit GpuDevice(int place_on_host) {
    int count = 0;
    const cudaError_t found = cudaGetDeviceCount(&count);
    if (found == cudaErrorInsufficientDriver) {
      throw ResourceError(fmt::format("there is no NVIDIA driver for CUDA {}.", CUDART_VERSION / 1000));
    }
    if (found == cudaErrorNoDevice) throw ResourceError("the NVIDIA driver shows none.");
    check(found, "answer");
    number_ = place_on_host % count;
    adopt_thread();
    check(cudaGetDeviceProperties(&properties_, number_), "give its properties");
    cuda::check_kernels_fit();
    stream_ = make_stream();
    side_stream_ = make_stream();
  }

  bool is_gpu() const override { return true; }
  std::string description() const override { return fmt::format("GPU ({})", std::string(properties_.name)); }

  std::string identity() const override {
    // The slices of a partitioned GPU share an address on the bus, and differ in their UUIDs.
    const auto byte = [&](int i) { return static_cast<unsigned char>(properties_.uuid.bytes[i]); };
    return fmt::format("GPU-{:02x}{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2), byte(3));
  }

  void adopt_thread() const override { check(cudaSetDevice(number_), "start"); }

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

  Memory allocate_exported(Index bytes, std::optional<ExportHandle>& handle) override {
    // A handle opens whole pages, which should hold nothing else.
    constexpr Index page = Index{2} << 20;
    Memory memory = allocate(round_up(std::max<Index>(bytes, 1), page));
    cudaIpcMemHandle_t exported{};
    if (!succeeds(cudaIpcGetMemHandle(&exported, memory.get()))) return memory;
    handle = std::bit_cast<ExportHandle>(exported);
    return {memory.release(), [](void* /*pointer*/) {}};
  }

  Memory open_exported(const ExportHandle& handle) override {
    void* data = nullptr;
    if (!succeeds(cudaIpcOpenMemHandle(&data, std::bit_cast<cudaIpcMemHandle_t>(handle),
                                       cudaIpcMemLazyEnablePeerAccess)))
      return {nullptr, nullptr};
    return {data, [](void* pointer) { Releaser<cudaIpcCloseMemHandle>()(pointer); }};
  }

  void copy_later(void* to, const void* from, Index bytes) override { copy_in(stream_, to, from, bytes); }

  void copy_aside(void* to, const void* from, Index bytes) override {
    if (bytes == 0) return;
    copy_in(side_stream_, to, from, bytes);
    check(cudaStreamSynchronize(side_stream_.get()), "copy memory");
  }

  void clear(void* memory, Index bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clear memory");
  }

  const KernelsByStorage& kernels() const override { return cuda::kernels(); }

  Queue queue() const override {
    return {.stream = stream_.get(),
            .most_threads_per_block = std::min(properties_.maxThreadsPerBlock, properties_.maxThreadsDim[0]),
            .most_blocks = properties_.maxGridSize[0],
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

  std::unique_ptr<Marker> make_marker() override { return std::make_unique<GpuMarker>(stream_.get()); }

 private:
  static void copy_in(const Stream& stream, void* to, const void* from, Index bytes) {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream.get()), "copy memory");
  }

  int number_ = 0;
  cudaDeviceProp properties_{};
  Stream stream_, side_stream_;
};

}  // namespace

int gpu_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::unique_ptr<Device> open_gpu(int place_on_host) {
  try {
    return std::make_unique<GpuDevice>(place_on_host);
  } catch (const std::runtime_error& error) {
    throw ResourceError(fmt::format("No usable GPU: {}", error.what()));
  }
}

}  // namespace lbm
