#include "io/checkpoints/format_1.hpp"

#include <gtest/gtest.h>

namespace lbm {
namespace {

TEST(Format1, ListsGetTheirNames) {
  const StateValues named = named_values({{"outlet exit at x_max", {1, 2, 3, 4}},
                                          {"balance of scalar co2", {1, 2, 3, 4, 5, 6, 7, 8}},
                                          {"leaks of the walls", {1, 2, 3, 4}},
                                          {"mean of balance of mass", {1, 2, 3}}});
  const StateValues expected{
      {reference_beyond_outlets_key, {}},
      {"outlet exit at x_max",
       {{"set_density", {1}}, {"density", {2}}, {"steady_speed", {3}}, {"entry_speed", {4}}}},
      {"balance of scalar co2",
       {{"time", {1}},
        {"amount", {2}},
        {"totals", {3, 6}},
        {"volume_times", {4, 7}},
        {"volumes_out", {5, 8}}}},
      {"leaks of the walls", {{"mass_corrections", {1, 2}}, {"last_defects", {3, 4}}}},
      {"mean of balance of mass", {{"batch_size", {1}}, {"rest", {2}}, {"rest_size", {3}}, {"batches", {}}}}};
  EXPECT_EQ(named, expected);
}

TEST(Format1, NothingIsDroppedOrMadeUp) {
  EXPECT_THROW(named_values({{"something else", {1}}}), std::exception);
  EXPECT_THROW(named_values({{"zone fan", {1, 2}}}), std::exception);
}

}  // namespace
}  // namespace lbm
