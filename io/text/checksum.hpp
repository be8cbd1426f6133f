#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace lbm {

inline constexpr std::uint64_t checksum_basis = 0xcbf29ce484222325;

/// FNV-1a, over bytes or over wider words. A change to any one of them always shows.
template <class T>
std::uint64_t checksum(std::span<const T> words, std::uint64_t hash = checksum_basis) {
  for (const T word : words) hash = (hash ^ word) * 0x100000001b3;
  return hash;
}

template <class T>
std::uint64_t checksum_of_bytes(std::span<const T> values) {
  return checksum(std::span(reinterpret_cast<const unsigned char*>(values.data()), values.size_bytes()));
}

inline std::uint64_t checksum_of_text(std::string_view text) { return checksum_of_bytes(std::span(text)); }

}  // namespace lbm
