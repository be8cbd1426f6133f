#include "solver/geometry/face_cover.hpp"

#include "solver/geometry/cut_finder.hpp"

namespace lbm {
namespace {

/// Heights over the face, in cells: just behind it, just past a part that is flush with it, and just past the
/// first centres.
constexpr double behind = -touching_distance;
constexpr double foot = 2 * flush_distance;
constexpr double head = 0.5 + touching_distance;

/// A wall within 25 degrees of the face lies along it.
constexpr double lying_cosine = 0.9;

}  // namespace

FaceCover::FaceCover(const Geometry& geometry, int face, double cell_size) : geometry_(geometry) {
  inward_[face_axis(face)] = -face_sign(face) * cell_size;
}

std::optional<double> FaceCover::clearance_at(const Vec3& point) const {
  const auto wall = geometry_.first_wall(point + behind * inward_, (head - behind) * inward_);
  if (!wall) return head;
  if (std::abs(dot(wall->normal, normalized(inward_))) > lying_cosine) return std::nullopt;
  return wall->share * head / 2;
}

bool FaceCover::ends_in(const Triangle& piece) const {
  return end_between(piece[0], piece[1]) || end_between(piece[1], piece[2]) ||
         end_between(piece[2], piece[0]);
}

std::array<Triangle, 4> FaceCover::split(const Triangle& piece) const {
  Triangle on_sides;
  for (int i = 0; i < 3; ++i) {
    const Vec3& next = piece[(i + 1) % 3];
    on_sides[i] = piece[i] + end_between(piece[i], next).value_or(0.5) * (next - piece[i]);
  }
  std::array<Triangle, 4> bits{on_sides};
  for (int i = 0; i < 3; ++i) bits[i + 1] = {piece[i], on_sides[i], on_sides[(i + 2) % 3]};
  return bits;
}

std::optional<double> FaceCover::end_between(const Vec3& from, const Vec3& to) const {
  for (const double height : {foot, head}) {
    if (const auto wall = geometry_.first_wall(from + height * inward_, to - from)) return wall->share;
  }
  // No line along the face meets the rim of a sheet that lies over it.
  const auto is_covered = [&](double share) { return !clearance_at(from + share * (to - from)); };
  const bool starts_covered = is_covered(0);
  if (starts_covered == is_covered(1)) return std::nullopt;
  double share = 0;
  for (int halving = 1; halving <= 10; ++halving) {
    const double further = share + std::ldexp(1, -halving);
    if (is_covered(further) == starts_covered) share = further;
  }
  return share;
}

}  // namespace lbm
