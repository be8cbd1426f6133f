#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <hdf5.h>

namespace lbm {

/// Owns an open HDF5 object: a file, a group, a dataset or one of their helpers. Every failure throws a
/// ResourceError.
class Hdf5Node {
 public:
  static Hdf5Node create_file(const std::filesystem::path& path);

  Hdf5Node(Hdf5Node&& other) noexcept;
  Hdf5Node& operator=(Hdf5Node&&) = delete;
  ~Hdf5Node();

  Hdf5Node group(const std::string& name) const;

  /// One number is stored as a scalar.
  void attribute(const std::string& name, const std::vector<double>& values) const;
  void attribute(const std::string& name, const std::vector<std::int64_t>& values) const;
  /// Of fixed length and with no terminator, as VTK's readers demand.
  void attribute(const std::string& name, const std::string& text) const;

  /// `stored` is the shape in the file; where the `given` one is 1, the values are repeated to fill it.
  template <class T>
  void dataset(const std::string& name, const std::vector<T>& values, const std::vector<hsize_t>& given,
               const std::vector<hsize_t>& stored) const {
    const hid_t type = sizeof(T) == 1   ? H5T_NATIVE_UINT8
                       : sizeof(T) == 4 ? H5T_NATIVE_FLOAT
                                        : H5T_NATIVE_DOUBLE;
    write_dataset(name, type, values.data(), given, stored);
  }

  void text_dataset(const std::string& name, const std::string& text) const;

  /// Of a file, once all else in it is closed: reports what only shows when its last bytes are written.
  void close();

 private:
  Hdf5Node(hid_t id, std::filesystem::path path);

  Hdf5Node own(hid_t id) const { return {id, path_}; }
  void check(herr_t status) const;
  Hdf5Node space(const std::vector<hsize_t>& shape) const;
  Hdf5Node text_type(const std::string& text, H5T_cset_t encoding) const;
  void write_attribute(const std::string& name, hid_t type, const void* data, hsize_t count) const;
  void write_dataset(const std::string& name, hid_t type, const void* data, const std::vector<hsize_t>& given,
                     const std::vector<hsize_t>& stored) const;

  hid_t id_;
  std::filesystem::path path_;
};

}  // namespace lbm
