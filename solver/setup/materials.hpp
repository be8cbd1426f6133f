#pragma once

#include <array>
#include <string_view>

#include "solver/setup/heat.hpp"

namespace lbm {

struct NamedMaterial {
  std::string_view name;
  Material material;
};

/// Typical values near room temperature, after ISO 10456 and Incropera's tables. Metals are bare.
inline constexpr auto known_materials = std::to_array<NamedMaterial>({
    {"aluminium", {200, 2700, 900, 0.1}},
    {"anodised_aluminium", {200, 2700, 900, 0.85}},
    {"copper", {390, 8900, 385, 0.1}},
    {"steel", {50, 7800, 450, 0.3}},
    {"stainless_steel", {17, 7900, 460, 0.2}},
    {"silicon", {148, 2330, 712, 0.7}},
    {"fr4", {0.3, 1850, 1100}},
    {"plastic", {0.2, 1100, 1400}},
    {"glass", {1, 2500, 750, 0.84}},
    {"concrete", {2, 2400, 1000}},
    {"brick", {0.72, 1920, 835}},
    {"plaster", {0.57, 1300, 1000}},
    {"plasterboard", {0.25, 900, 1000}},
    {"wood", {0.13, 500, 1600}},
    {"mineral_wool", {0.04, 30, 1030}},
    {"polystyrene_foam", {0.035, 20, 1450}},
});

}  // namespace lbm
