#include <numbers>

#include <gmock/gmock.h>

#include "io/case/entry.hpp"
#include "io/case/wall_time.hpp"

namespace lbm {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using enum Dimension;

double value_of(const std::string& text, Dimension dimension, const Vec3& point = {}) {
  Node node{.kind = Node::Kind::scalar, .text = text};
  return Entry(node).profile(dimension, Entry::Time::start).at({&point, 1}).front();
}

TEST(Values, CarryUnits) {
  EXPECT_DOUBLE_EQ(value_of("2 cm", length), 0.02);
  EXPECT_DOUBLE_EQ(value_of("12.5mm", length), 0.0125);
  EXPECT_DOUBLE_EQ(value_of("36 km/h", speed), 10);
  EXPECT_DOUBLE_EQ(value_of("5 min", time), 300);
  EXPECT_DOUBLE_EQ(value_of("180 m³/h", flow_rate), 0.05);
  EXPECT_DOUBLE_EQ(value_of("15 mm^2/s", viscosity), 1.5e-5);
  EXPECT_NEAR(value_of("100 cfm", flow_rate), 0.0471947, 1e-7);
  EXPECT_DOUBLE_EQ(value_of("68 degF", temperature), 293.15);
  EXPECT_DOUBLE_EQ(value_of("20 °C", temperature), 293.15);
  EXPECT_DOUBLE_EQ(value_of("90 deg", angle), std::numbers::pi / 2);
  EXPECT_DOUBLE_EQ(value_of("010", length), 10);
  EXPECT_DOUBLE_EQ(value_of("+1e-3", length), 0.001);
}

TEST(Values, MayBeFormulas) {
  const Vec3 point{3, 0.205, 2};
  EXPECT_DOUBLE_EQ(value_of("4*0.3*y*(0.41-y)/0.41^2", speed, point), 0.3);
  EXPECT_DOUBLE_EQ(value_of("-x^2", speed, point), -9);
  EXPECT_DOUBLE_EQ(value_of("log(exp(z)) + cos(pi)", speed, point), 1);
  EXPECT_DOUBLE_EQ(value_of("x <= z ? 1 : min(x, max(z, 1))", speed, point), 2);
  EXPECT_DOUBLE_EQ(value_of("(12*x - t) km/h", speed, point), 10);
}

TEST(Values, MistakesAreNamed) {
  const auto refusal = [](const std::string& part) { return ThrowsMessage<InputError>(HasSubstr(part)); };
  EXPECT_THAT([] { value_of("2 s", length); }, refusal("is a time, but this must be a length (m, cm"));
  EXPECT_THAT([] { value_of("30", angle); }, refusal("needs a unit"));
  EXPECT_THAT([] { value_of("2 furlong", length); }, refusal("furlong"));
  EXPECT_THAT([] { value_of("1,5", length); }, refusal("decimals take a point"));
  EXPECT_THAT([] { value_of("x = 2", speed); }, refusal("=="));
  EXPECT_THAT([] { value_of("2*r", speed); }, refusal("'r' is unknown"));
  EXPECT_THAT([] { value_of("1/0", speed); }, refusal("not a finite number"));
  EXPECT_THAT([] { value_of(".nan", speed); }, refusal("cannot read"));
  EXPECT_THAT([] { value_of("", speed); }, refusal("cannot read"));
}

TEST(Document, ExpandsMergesAndThenAppliesOverridesInOrder) {
  Node root = parse_value("{a: &base {p: 1, q: [1, 2]}, b: {p: 5, <<: *base}, c: none}", "text");
  for (const char* assignment :
       {"a.q.1=7", "b.r.s={t: 1}", "b.r.s={u: 2}", "a.p=null", "d.e=null", "c.every=2 s"}) {
    apply_override(root, assignment);
  }
  EXPECT_EQ(to_yaml(root),
            "a:\n  q: [1, 7]\nb:\n  p: 5\n  q: [1, 2]\n  r:\n    s:\n      u: 2\nc:\n  every: 2 s\n");
  EXPECT_THROW(apply_override(root, "a.q.2=1"), InputError);
  EXPECT_THROW(apply_override(root, "a.q"), InputError);
}

TEST(WallTime, TakesUnitsAndSlurmsForms) {
  const std::vector<std::pair<std::string, double>> times{
      {"4h", 14400},       {"90 min", 5400}, {"45", 45},         {"1e-1", 0.1},         {"30:05", 1805},
      {"04:00:00", 14400}, {"2-01", 176400}, {"1-00:30", 88200}, {"1-12:00:01", 129601}};
  for (const auto& [text, seconds] : times) EXPECT_DOUBLE_EQ(parse_wall_time(text), seconds) << text;
  for (const char* text : {"", "0", "-5", "4 m", "00:00", "1:2:3:4", "1::2", "1:2-3", "1-", "a:b"}) {
    EXPECT_THROW(parse_wall_time(text), InputError) << text;
  }
}

}  // namespace
}  // namespace lbm
