#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/ranks/ranks.hpp"

namespace lbm {

/// Bounds the memory that one read or write of cells needs.
inline constexpr Index most_transfer_bytes = Index{32} << 20;

/// To be called before MPI starts. HDF5 then leaves its files alone when MPI or the program ends: it would
/// hang or crash on one that a failure has left open.
void start_hdf5();

/// Owns an open HDF5 object: a file, a group or a dataset. A failure throws a ResourceError in a file that is
/// being written, and otherwise an InputError with the library's reason. Only one thread may use HDF5 at a
/// time.
class Hdf5Node {
 public:
  enum class Number : std::uint8_t { byte, word, integer, long_integer, single_real, double_real };
  using Extents = std::vector<Index>;

  /// A box of a dataset. It is empty if there are no sizes.
  struct Slab {
    Extents start, size;
  };

  struct FileOptions {
    /// No less than its data will take.
    Index bytes = 0;
    /// Takes HDF5 1.8's format, in which the file's own structure has checksums.
    bool checks_structure = false;
  };

  /// All that is done to such a file is collective, and the same on all ranks but for the slabs.
  static Hdf5Node create_file(const std::filesystem::path& path, const Ranks& ranks,
                              const FileOptions& options);
  /// For this rank alone to read.
  static Hdf5Node open_file(const std::filesystem::path& path);

  Hdf5Node(Hdf5Node&& other) noexcept;
  Hdf5Node& operator=(Hdf5Node&&) = delete;
  ~Hdf5Node();

  Hdf5Node group(const std::string& name) const;
  /// One number is stored as a scalar.
  void attribute(const std::string& name, const std::vector<double>& values) const;
  void attribute(const std::string& name, const std::vector<std::int64_t>& values) const;
  /// Of fixed length and with no terminator, as VTK's readers demand.
  void attribute(const std::string& name, const std::string& text) const;
  void text_dataset(const std::string& name, const std::string& text) const;
  /// Compressed, if it has chunks.
  Hdf5Node dataset(const std::string& name, Number number, const Extents& shape,
                   const Extents& chunk = {}) const;
  void write(const Slab& slab, Number number, const void* values) const;
  /// Of a file, once all else in it is closed: reports what only shows when its last bytes are written.
  void close();

  bool has(const std::string& name) const;
  bool has_attribute(const std::string& name) const;
  Hdf5Node open(const std::string& name) const;
  /// Of an attribute that must have so many.
  std::vector<double> numbers(const std::string& name, Index count) const;
  std::string text() const;
  /// Of a dataset.
  Extents shape() const;
  void read(const Slab& slab, Number number, void* values) const;

 private:
  /// hid_t
  using Id = std::int64_t;
  struct File;

  Hdf5Node(Id id, std::shared_ptr<const File> file);
  Hdf5Node own(Id id) const { return {id, file_}; }
  void check(Id status) const;
  Hdf5Node space(const Extents& shape) const;
  Hdf5Node select(const Slab& slab) const;
  Hdf5Node text_type(const std::string& text, bool is_ascii) const;
  void write_attribute(const std::string& name, Id type, const void* data, Index count) const;

  Id id_;
  std::shared_ptr<const File> file_;
};

}  // namespace lbm
