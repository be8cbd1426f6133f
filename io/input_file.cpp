#include "io/input_file.hpp"

#include <cerrno>

#include "io/scanner.hpp"

namespace lbm {
namespace {

/// Names what a case from Windows gets wrong here.
std::string remedy_for_path(const std::filesystem::path& file) {
  if (file.string().find('\\') != std::string::npos) return "Write the path with `/` between its folders.";
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(
           std::filesystem::absolute(file, unreadable).parent_path(), unreadable)) {
    const std::string name = entry.path().filename();
    if (name != file.filename() && lower_case(name) == lower_case(file.filename().string()))
      return "Upper and lower case differ here: did you mean " + name + "?";
  }
  return "Check the path.";
}

}  // namespace

std::ifstream open_input(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const int reason = !stream ? errno : std::filesystem::is_directory(file) ? EISDIR : 0;
  if (reason != 0) {
    throw InputError("cannot read " + file.string() + ": " + std::generic_category().message(reason) + ". " +
                     remedy_for_path(file));
  }
  return stream;
}

std::string read_input(const std::filesystem::path& file, std::int64_t most_megabytes,
                       const std::string& remedy) {
  std::ifstream stream = open_input(file);
  // A pipe has no size.
  std::error_code unknown;
  const std::uintmax_t size =
      std::filesystem::is_regular_file(file) ? std::filesystem::file_size(file, unknown) : 0;
  const auto most_bytes = static_cast<std::uintmax_t>(most_megabytes) * 1'000'000;
  std::string bytes;
  for (std::uintmax_t wanted = size + 1; stream; wanted = 1 << 16) {
    const std::size_t done = bytes.size();
    if (size > most_bytes || done > most_bytes) {
      throw InputError(file.string() + " is over " + std::to_string(most_megabytes) +
                       " MB, which is too large. " + remedy);
    }
    bytes.resize(done + wanted);
    bytes.resize(done + stream.read(&bytes[done], static_cast<std::streamsize>(wanted)).gcount());
  }
  return bytes;
}

}  // namespace lbm
