#include "io/files/input_file.hpp"

#include <cerrno>
#include <memory>

#include <fmt/format.h>
#include <zlib.h>

#include "io/text/scanner.hpp"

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

/// Keeps none of it, so that a file that is refused takes no memory.
std::size_t unpacked_size(gzFile archive, const std::string& name, std::int64_t most_megabytes,
                          const std::string& remedy) {
  // Models shrink to between a half and a fiftieth, and one repeated byte to a thousandth.
  constexpr std::int64_t most_ratio = 200;
  constexpr std::int64_t harmless_bytes = 50'000'000;
  std::string piece(1 << 18, '\0');
  std::int64_t size = 0;
  while (const std::size_t count = gzfread(piece.data(), 1, piece.size(), archive)) {
    size += static_cast<std::int64_t>(count);
    if (size > most_megabytes * 1'000'000) {
      throw InputError(
          fmt::format("{} unpacks to over {} MB, which is too large. {}", name, most_megabytes, remedy));
    }
    if (size > harmless_bytes && size > most_ratio * gzoffset(archive)) {
      throw InputError(
          fmt::format("{} unpacks to over {} times its size, which is too large for a model. If it is one, "
                      "unpack it with gunzip.",
                      name, most_ratio));
    }
  }
  int status = Z_OK;
  gzerror(archive, &status);
  if (status == Z_OK) return size;
  throw InputError(fmt::format("cannot read {}: its gzip data is {}. Copy or pack it again.", name,
                               status == Z_BUF_ERROR ? "cut short" : "damaged"));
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

std::string read_unpacked(const std::filesystem::path& file, std::int64_t most_megabytes,
                          const std::string& remedy) {
  // A pipe can be read only once.
  std::error_code unknown;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> archive(
      std::filesystem::is_regular_file(file, unknown) ? gzopen(file.c_str(), "rb") : nullptr, gzclose);
  if (!archive || gzdirect(archive.get()) != 0) return read_input(file, most_megabytes, remedy);
  std::string bytes(unpacked_size(archive.get(), file.string(), most_megabytes, remedy), '\0');
  gzrewind(archive.get());
  bytes.resize(gzfread(bytes.data(), 1, bytes.size(), archive.get()));
  return bytes;
}

}  // namespace lbm
