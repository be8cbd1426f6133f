#include <random>

#include <gtest/gtest.h>
#include <sys/mman.h>

#include "kernels/cpu/machine.hpp"

namespace lbm {
namespace {

constexpr Index two_to_the_32 = Index{1} << 32;
constexpr std::array<Side, face_count> all_periodic{Side::periodic, Side::periodic, Side::periodic,
                                                    Side::periodic, Side::periodic, Side::periodic};

/// Zeros that take memory only where they are touched.
class SparseMemory {
 public:
  explicit SparseMemory(Index bytes)
      : bytes_(bytes),
        data_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
                   0)) {
    if (data_ == MAP_FAILED) throw std::bad_alloc();
  }
  SparseMemory(const SparseMemory&) = delete;
  SparseMemory& operator=(const SparseMemory&) = delete;
  ~SparseMemory() { munmap(data_, bytes_); }

  void* data() const { return data_; }

 private:
  Index bytes_;
  void* data_;
};

TEST(Index, CellOffsetsPassThirtyTwoBits) {
  const Grid grid{{2000, 2000, 2000}, all_periodic};
  const Cell last{1999, 1999, 1999};
  EXPECT_EQ(grid.offset(last), 8'000'000'000 - 1);
  EXPECT_EQ(grid.cell_at(8'000'000'000 - 1), last);
  EXPECT_EQ(grid.box().cell(8'000'000'000 - 1), last);
  EXPECT_EQ(grid.follow(last, direction_of({1, 1, 1})).cell, (Cell{0, 0, 0}));
}

TEST(Index, TheLastRowOfAFieldPastThirtyTwoBitsStreamsToTheRightPlaces) {
  const Grid grid{{545, 545, 545}, all_periodic};
  const Kernels& kernels = baseline::kernels[static_cast<int>(Storage::distributions_single)];
  const CellMap cells{grid};
  ASSERT_GT(kernels.field_bytes(cells) / 4, two_to_the_32);
  const SparseMemory before(kernels.field_bytes(cells));
  const SparseMemory after(kernels.field_bytes(cells));
  const SparseMemory groups(cells.group_count() * Index{sizeof(CellGroup)});
  const SparseMemory scratch(kernels.scratch_bytes(grid));
  const Field from{before.data(), {static_cast<CellGroup*>(groups.data())}, cells};
  const Field to{after.data(), from.mask, cells};
  const Queue queue{.threads = 1, .scratch = static_cast<char*>(scratch.data())};
  const Medium medium(0.01, {});

  const Cell last{544, 544, 544};
  const Sample sample{0.01, {0.1, 0.05, -0.02}};
  Clock clock;
  kernels.launch(WriteSamples{{from, medium, {.list = &last, .count = 1}}, &sample}, queue);
  const Box row{{0, 544, 544}, {545, 545, 545}};
  const CellRun run{0, grid.pitch()};
  std::vector<Index> starts(grid.rows().count() + 1);
  starts.back() = 1;
  kernels.launch(Sweep{from, to, medium, {&row, 1, {}}, {&run, starts.data(), 545}, &clock}, queue);

  const Index stride = kernels.field_bytes(cells) / 4 / direction_count;
  for (int i = 0; i < direction_count; ++i) {
    const auto wrapped = [&](int axis) { return Index{544 + component(i, axis)} % 545; };
    const Index place = i * stride + (wrapped(2) * 545 + wrapped(1)) * grid.pitch() + wrapped(0);
    EXPECT_NEAR(static_cast<float*>(after.data())[place], equilibrium(i, 0.03, sample.velocity), 1e-8) << i;
  }
}

TEST(ExactSum, DoesNotDependOnTheOrderOfItsTerms) {
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  std::vector<double> terms(100'000);
  for (double& term : terms) term = normal(random) * std::exp(3 * normal(random)) * 1e-4;
  const auto sum = [&] {
    ExactSum total;
    for (const double term : terms) total.add(term);
    return total.value();
  };
  const double first = sum();
  std::shuffle(terms.begin(), terms.end(), random);
  EXPECT_EQ(sum(), first);
  EXPECT_NEAR(first, static_cast<double>(std::accumulate(terms.begin(), terms.end(), 0.0L)), 1e-12);
}

}  // namespace
}  // namespace lbm
