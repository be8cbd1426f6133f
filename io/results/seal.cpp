#include "io/results/seal.hpp"

#include <sstream>
#include <vector>

#include <fmt/format.h>

#include "io/files/input_file.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

/// Of the first `bytes`.
std::uint64_t checksum_of_file(const fs::path& file, Index bytes, bool is_sampled) {
  constexpr Index block_bytes = 64 << 10;
  constexpr Index most_samples = 1024;
  const Index blocks = (bytes + block_bytes - 1) / block_bytes;
  const Index taken = is_sampled ? std::min(blocks, most_samples) : blocks;
  std::ifstream stream = open_input(file);
  std::vector<unsigned char> block(block_bytes);
  std::uint64_t hash = checksum_basis;
  for (Index i = 0; i < taken; ++i) {
    const Index start = block_bytes * (taken == blocks ? i : i * (blocks - 1) / (taken - 1));
    stream.seekg(start).read(reinterpret_cast<char*>(block.data()), std::min(block_bytes, bytes - start));
    hash = checksum(std::span<const unsigned char>(block).first(stream.gcount()), hash);
  }
  return hash;
}

Index size_of_file(const fs::path& file) { return static_cast<Index>(fs::file_size(file)); }
Index time_of_file(const fs::path& file) { return fs::last_write_time(file).time_since_epoch().count(); }

}  // namespace

Seal Seal::of_whole(const fs::path& file) {
  const Index size = size_of_file(file);
  return {checksum_of_file(file, size, true), size, time_of_file(file)};
}

Seal Seal::of_growing(const fs::path& file) {
  if (!fs::exists(file)) return {};
  const Index size = size_of_file(file);
  return {checksum_of_file(file, size, false), size};
}

void Seal::extend(const std::string& text) {
  checksum =
      lbm::checksum(std::span(reinterpret_cast<const unsigned char*>(text.data()), text.size()), checksum);
  bytes = bytes.value_or(0) + std::ssize(text);
}

bool Seal::fits(const fs::path& file) const {
  constexpr Index large_bytes = 1 << 20;
  const Index size = size_of_file(file);
  if (size != bytes.value_or(size)) return false;
  return (size > large_bytes && modified == time_of_file(file)) ||
         checksum_of_file(file, size, modified.has_value()) == checksum;
}

bool Seal::fits_start_of(const fs::path& file) const {
  return bytes && checksum_of_file(file, *bytes, modified.has_value()) == checksum;
}

std::string Seal::text() const {
  return fmt::format("{:016x}\t{}{}", checksum, bytes.value_or(0),
                     modified ? fmt::format("\t{}", *modified) : "");
}

std::optional<Seal> Seal::parse(const std::string& fields) {
  std::istringstream stream(fields);
  Seal seal{.bytes = std::nullopt};
  if (!(stream >> std::hex >> seal.checksum >> std::dec)) return std::nullopt;
  if (Index number = 0; stream >> number) seal.bytes = number;
  if (Index number = 0; stream >> number) seal.modified = number;
  return seal;
}

}  // namespace lbm
