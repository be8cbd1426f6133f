#include <numbers>

#include <gmock/gmock.h>

#include "io/case/entry.hpp"
#include "io/case/wall_time.hpp"
#include "io/text/encoding.hpp"

namespace lbm {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double value_of(const std::string& text, Dimension dimension, const Vec3& point = {}) {
  Node node{.kind = Node::Kind::scalar, .text = text};
  const Rule rule = Rule::quantity(dimension, Rule::Varies::in_space_at_start);
  CaseContext context;
  return Entry(node, rule, context).profile().at({&point, 1}).front();
}

TEST(Values, CarryUnits) {
  EXPECT_DOUBLE_EQ(value_of("2 cm", Dimension::length), 0.02);
  EXPECT_DOUBLE_EQ(value_of("12.5mm", Dimension::length), 0.0125);
  EXPECT_DOUBLE_EQ(value_of("36 km/h", Dimension::speed), 10);
  EXPECT_DOUBLE_EQ(value_of("5 min", Dimension::time), 300);
  EXPECT_DOUBLE_EQ(value_of("180 m³/h", Dimension::flow_rate), 0.05);
  EXPECT_DOUBLE_EQ(value_of("15 mm^2/s", Dimension::viscosity), 1.5e-5);
  EXPECT_NEAR(value_of("100 cfm", Dimension::flow_rate), 0.0471947, 1e-7);
  EXPECT_DOUBLE_EQ(value_of("68 degF", Dimension::temperature), 20);
  EXPECT_DOUBLE_EQ(value_of("20 °C", Dimension::temperature), 20);
  EXPECT_DOUBLE_EQ(value_of("90 deg", Dimension::angle), std::numbers::pi / 2);
  EXPECT_DOUBLE_EQ(value_of("010", Dimension::length), 10);
  EXPECT_DOUBLE_EQ(value_of("+1e-3", Dimension::length), 0.001);
}

TEST(Values, MayBeFormulas) {
  const Vec3 point{3, 0.205, 2};
  EXPECT_DOUBLE_EQ(value_of("4*0.3*y*(0.41-y)/0.41^2", Dimension::speed, point), 0.3);
  EXPECT_DOUBLE_EQ(value_of("-x^2", Dimension::speed, point), -9);
  EXPECT_DOUBLE_EQ(value_of("log(exp(z)) + cos(pi)", Dimension::speed, point), 1);
  EXPECT_DOUBLE_EQ(value_of("x <= z ? 1 : min(x, max(z, 1))", Dimension::speed, point), 2);
  EXPECT_DOUBLE_EQ(value_of("(12*x - t) km/h", Dimension::speed, point), 10);
}

TEST(Values, AReciprocalUnitTakesNoDigitFromItsNumber) {
  EXPECT_DOUBLE_EQ(value_of("0.001/K", Dimension::expansion), 0.001);
  EXPECT_DOUBLE_EQ(value_of("3.4e-3 1/K", Dimension::expansion), 0.0034);
  EXPECT_DOUBLE_EQ(value_of("21/m", Dimension::per_length), 21);
  EXPECT_DOUBLE_EQ(value_of("250 /m²", Dimension::per_area), 250);
}

TEST(Values, AChainOfComparisonsHoldsIfEachLinkDoes) {
  const std::vector<std::pair<std::string, Vec3>> below_within_above{
      {"0.3<x<0.7 ? 1 : 0", {0, 1, 0}},
      {"0.7 >= x >= 0.5", {0, 1, 0}},
      {"0 < 0.3 ≤ x ≤ 0.5 < 2", {0, 1, 0}},
      {"2*(0.3 < x < 0.7) + 1", {1, 3, 1}},
      {"max(0.3 < x < 0.7, 0.8 < x < 1, -1)", {0, 1, 1}},
      {"0.3 < x < 1 && -1 < y < 1 && x < 0.7 || 0 < x < 0.2", {1, 1, 0}},
      {"0 < x < 0.3 ? 4 : 0.3 < x < 0.7 ? 5 : 1 < x < 2", {4, 5, 0}},
      {"-0.1 < min(x, 2) - (0 < x < 1 ? 0.5 : 9) < 1e-1", {0, 1, 0}},
      {"x == 0.5 == 1/2", {0, 1, 0}},
      {"(0.3 < x) < 0.7", {1, 0, 0}},
      {"(x < 0.3) != (x < 0.7)", {0, 1, 0}}};
  for (const auto& [text, expected] : below_within_above) {
    const auto at = [&, &formula = text](double x) { return value_of(formula, Dimension::none, {x, 0, 0}); };
    EXPECT_EQ((Vec3{at(0.1), at(0.5), at(0.9)}), expected) << text;
  }
  for (const char* text : {"x < 1 == y < 1", "x != y != z"})
    EXPECT_THAT([&] { value_of(text, Dimension::none); },
                ThrowsMessage<InputError>(HasSubstr("use brackets")));
}

TEST(Values, PowersBindAsInMathematics) {
  EXPECT_DOUBLE_EQ(value_of("2^3^2", Dimension::none), 512);
  EXPECT_DOUBLE_EQ(value_of("2^-1*4", Dimension::none), 2);
  EXPECT_DOUBLE_EQ(value_of("-x**2 × 2", Dimension::none, {3, 0, 0}), -18);
}

TEST(Encoding, TheLastLetterOfAShortTextCounts) {
  EXPECT_EQ(as_utf8("Caf\xe9"), "Café");
  EXPECT_EQ(as_utf8("\x80"), "€");
  for (const char* text : {"", "a", "ab", "abc", "é", "窓", "a\tb"}) EXPECT_EQ(as_utf8(text), text);
}

TEST(Document, TheLimitCountsKeysMergesAndAllOverridesTogether) {
  const auto repeated = [](const std::string& anchor, const std::string& item, int count) {
    std::string text = "[" + anchor;
    for (int i = 0; i < count; ++i) text += ", " + item;
    return text + "]";
  };
  const std::string long_text(10'000, 'a');
  const auto too_large = ThrowsMessage<InputError>(HasSubstr("over 10 MB of text"));
  EXPECT_THAT([&] { parse_value(repeated("&a " + long_text, "{*a : 1}", 1000), "text"); }, too_large);
  EXPECT_THAT([&] { parse_value(repeated("&a {k: " + long_text + "}", "{<<: *a}", 1000), "text"); },
              too_large);
  const std::string six_megabytes = repeated("&a " + long_text, "*a", 600);
  Node root = parse_value("{}", "text");
  apply_override(root, "first=" + six_megabytes);
  EXPECT_THAT([&] { apply_override(root, "second=" + six_megabytes); }, too_large);
}

TEST(Values, MistakesAreNamed) {
  const auto refusal = [](const std::string& part) { return ThrowsMessage<InputError>(HasSubstr(part)); };
  EXPECT_THAT([] { value_of("2 s", Dimension::length); },
              refusal("is a time, but this must be a length (m, cm"));
  EXPECT_THAT([] { value_of("30", Dimension::angle); }, refusal("needs a unit"));
  EXPECT_THAT([] { value_of("2 furlong", Dimension::length); }, refusal("furlong"));
  EXPECT_THAT([] { value_of("1,5", Dimension::length); }, refusal("decimals take a point"));
  EXPECT_THAT([] { value_of("x = 2", Dimension::speed); }, refusal("=="));
  EXPECT_THAT([] { value_of("2*r", Dimension::speed); }, refusal("'r' is unknown"));
  EXPECT_THAT([] { value_of("1/0", Dimension::speed); }, refusal("not a finite number"));
  EXPECT_THAT([] { value_of(".nan", Dimension::speed); }, refusal("cannot read"));
  EXPECT_THAT([] { value_of("", Dimension::speed); }, refusal("cannot read"));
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
