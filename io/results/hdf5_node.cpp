#include "io/results/hdf5_node.hpp"

#include <utility>

#include "io/results/results_folder.hpp"

namespace lbm {

Hdf5Node::Hdf5Node(hid_t id, std::filesystem::path path) : id_(id), path_(std::move(path)) {
  if (id_ < 0) fail_to_write(path_);
}

Hdf5Node::Hdf5Node(Hdf5Node&& other) noexcept
    : id_(std::exchange(other.id_, H5I_INVALID_HID)), path_(std::move(other.path_)) {}

Hdf5Node::~Hdf5Node() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Hdf5Node Hdf5Node::create_file(const std::filesystem::path& path) {
  // After a write has failed, the library's own exit handler crashes on the file that it could not close.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), path};
}

void Hdf5Node::close() { check(H5Fclose(std::exchange(id_, H5I_INVALID_HID))); }

void Hdf5Node::check(herr_t status) const {
  if (status < 0) fail_to_write(path_);
}

Hdf5Node Hdf5Node::group(const std::string& name) const {
  return own(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

Hdf5Node Hdf5Node::space(const std::vector<hsize_t>& shape) const {
  return own(shape.empty() ? H5Screate(H5S_SCALAR)
                           : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

Hdf5Node Hdf5Node::text_type(const std::string& text, H5T_cset_t encoding) const {
  Hdf5Node type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id_, std::max<std::size_t>(text.size(), 1)));
  check(H5Tset_strpad(type.id_, H5T_STR_NULLPAD));
  check(H5Tset_cset(type.id_, encoding));
  return type;
}

void Hdf5Node::write_attribute(const std::string& name, hid_t type, const void* data, hsize_t count) const {
  const Hdf5Node shape = space(count == 1 ? std::vector<hsize_t>{} : std::vector{count});
  const Hdf5Node attribute = own(H5Acreate2(id_, name.c_str(), type, shape.id_, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id_, type, data));
}

void Hdf5Node::attribute(const std::string& name, const std::vector<double>& values) const {
  write_attribute(name, H5T_NATIVE_DOUBLE, values.data(), values.size());
}

void Hdf5Node::attribute(const std::string& name, const std::vector<std::int64_t>& values) const {
  write_attribute(name, H5T_NATIVE_INT64, values.data(), values.size());
}

void Hdf5Node::attribute(const std::string& name, const std::string& text) const {
  write_attribute(name, text_type(text, H5T_CSET_ASCII).id_, text.c_str(), 1);
}

void Hdf5Node::text_dataset(const std::string& name, const std::string& text) const {
  write_dataset(name, text_type(text, H5T_CSET_UTF8).id_, text.c_str(), {}, {});
}

void Hdf5Node::write_dataset(const std::string& name, hid_t type, const void* data,
                             const std::vector<hsize_t>& given, const std::vector<hsize_t>& stored) const {
  const Hdf5Node in_memory = space(given);
  const Hdf5Node in_file = space(stored);
  const Hdf5Node dataset =
      own(H5Dcreate2(id_, name.c_str(), type, in_file.id_, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  const auto copies = H5Sget_simple_extent_npoints(in_file.id_) / H5Sget_simple_extent_npoints(in_memory.id_);
  for (hssize_t copy = 0; copy < copies; ++copy) {
    std::vector<hsize_t> start;
    hsize_t rest = copy;
    for (std::size_t axis = 0; axis < stored.size(); ++axis) {
      start.push_back(rest % (stored[axis] / given[axis]));
      rest /= stored[axis] / given[axis];
    }
    if (copies > 1)
      check(H5Sselect_hyperslab(in_file.id_, H5S_SELECT_SET, start.data(), nullptr, given.data(), nullptr));
    check(H5Dwrite(dataset.id_, type, in_memory.id_, in_file.id_, H5P_DEFAULT, data));
  }
  // Small datasets are buffered, and a failure on closing one would go unseen.
  check(H5Dflush(dataset.id_));
}

}  // namespace lbm
