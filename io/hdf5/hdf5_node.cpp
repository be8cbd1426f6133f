#include "io/hdf5/hdf5_node.hpp"

#include <utility>

#include <hdf5.h>

#include "io/files/disk.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

using Number = Hdf5Node::Number;

hid_t type_of(Number number) {
  if (number == Number::byte) return H5T_NATIVE_UINT8;
  if (number == Number::word) return H5T_NATIVE_UINT32;
  if (number == Number::integer) return H5T_NATIVE_INT32;
  if (number == Number::long_integer) return H5T_NATIVE_INT64;
  return number == Number::single_real ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

std::vector<hsize_t> sizes(const Hdf5Node::Extents& extents) { return {extents.begin(), extents.end()}; }

std::string innermost_reason() {
  std::string reason = "an entry is missing or of the wrong size";
  const auto keep = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep, &reason);
  return reason;
}

}  // namespace

void start_hdf5() {
  H5dont_atexit();
  H5open();
}

struct Hdf5Node::File {
  std::filesystem::path path;
  bool is_written;
  Ranks ranks;
};

Hdf5Node::Hdf5Node(Id id, std::shared_ptr<const File> file) : id_(id), file_(std::move(file)) { check(id_); }

Hdf5Node::Hdf5Node(Hdf5Node&& other) noexcept
    : id_(std::exchange(other.id_, H5I_INVALID_HID)), file_(std::move(other.file_)) {}

Hdf5Node::~Hdf5Node() {
  // Closing is collective, and a rank that has failed no longer keeps step with the others.
  if (id_ >= 0 && (file_->ranks.count() == 1 || std::uncaught_exceptions() == 0)) H5Idec_ref(id_);
}

void Hdf5Node::check(Id status) const {
  if (status < 0 && file_->is_written) fail_to_write(file_->path);
  if (status < 0) throw InputError(innermost_reason());
  file_->ranks.agree();
}

Hdf5Node Hdf5Node::create_file(const std::filesystem::path& path, const Ranks& ranks,
                               const FileOptions& options) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Node access(H5Pcreate(H5P_FILE_ACCESS), std::make_shared<const File>(File{path, true, ranks}));
  if (ranks.count() > 1)
    access.check(H5Pset_fapl_mpio(access.id_, MPI_Comm_f2c(ranks.communicator()), MPI_INFO_NULL));
  if (options.checks_structure)
    access.check(H5Pset_libver_bounds(access.id_, H5F_LIBVER_V18, H5F_LIBVER_V18));
  // Cluster file systems often have no locks.
  access.check(H5Pset_file_locking(access.id_, false, true));
  Hdf5Node file = access.own(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id_));
  // MPI loses some errors of a full disk, and hangs on others. Closing gives back what was not needed.
  constexpr Index structure_bytes = 64 << 10;
  if (ranks.count() > 1 && ranks.is_first())
    reserve_room(path, options.bytes + options.bytes / 100 + structure_bytes);
  ranks.agree();
  return file;
}

Hdf5Node Hdf5Node::open_file(const std::filesystem::path& path) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Node access(H5Pcreate(H5P_FILE_ACCESS), std::make_shared<const File>(File{path, false, {}}));
  access.check(H5Pset_file_locking(access.id_, false, true));
  return access.own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id_));
}

void Hdf5Node::close() {
  check(H5Fflush(id_, H5F_SCOPE_LOCAL));
  check(H5Fclose(std::exchange(id_, H5I_INVALID_HID)));
}

Hdf5Node Hdf5Node::group(const std::string& name) const {
  return own(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

Hdf5Node Hdf5Node::space(const Extents& shape) const {
  return own(shape.empty() ? H5Screate(H5S_SCALAR)
                           : H5Screate_simple(static_cast<int>(shape.size()), sizes(shape).data(), nullptr));
}

Hdf5Node Hdf5Node::select(const Slab& slab) const {
  Hdf5Node part = own(H5Dget_space(id_));
  check(slab.size.empty() || H5Sget_simple_extent_ndims(part.id_) == std::ssize(slab.size) ? 0 : -1);
  check(slab.size.empty() ? H5Sselect_none(part.id_)
                          : H5Sselect_hyperslab(part.id_, H5S_SELECT_SET, sizes(slab.start).data(), nullptr,
                                                sizes(slab.size).data(), nullptr));
  return part;
}

Hdf5Node Hdf5Node::text_type(const std::string& text, bool is_ascii) const {
  Hdf5Node type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id_, std::max<std::size_t>(text.size(), 1)));
  check(H5Tset_strpad(type.id_, H5T_STR_NULLPAD));
  check(H5Tset_cset(type.id_, is_ascii ? H5T_CSET_ASCII : H5T_CSET_UTF8));
  return type;
}

void Hdf5Node::write_attribute(const std::string& name, Id type, const void* data, Index count) const {
  const Hdf5Node shape = space(count == 1 ? Extents{} : Extents{count});
  const Hdf5Node attribute = own(H5Acreate2(id_, name.c_str(), type, shape.id_, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id_, type, data));
}

void Hdf5Node::attribute(const std::string& name, const std::vector<double>& values) const {
  write_attribute(name, H5T_NATIVE_DOUBLE, values.data(), std::ssize(values));
}

void Hdf5Node::attribute(const std::string& name, const std::vector<std::int64_t>& values) const {
  write_attribute(name, H5T_NATIVE_INT64, values.data(), std::ssize(values));
}

void Hdf5Node::attribute(const std::string& name, const std::string& text) const {
  write_attribute(name, text_type(text, true).id_, text.c_str(), 1);
}

void Hdf5Node::text_dataset(const std::string& name, const std::string& text) const {
  const Hdf5Node type = text_type(text, false);
  const Hdf5Node set =
      own(H5Dcreate2(id_, name.c_str(), type.id_, space({}).id_, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  check(file_->ranks.is_first() ? H5Dwrite(set.id_, type.id_, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str())
                                : 0);
  // Small writes are buffered, and a failure on closing the dataset would go unseen.
  if (file_->ranks.count() == 1) check(H5Dflush(set.id_));
}

Hdf5Node Hdf5Node::dataset(const std::string& name, Number number, const Extents& shape,
                           const Extents& chunk) const {
  const Hdf5Node layout = own(H5Pcreate(H5P_DATASET_CREATE));
  if (!chunk.empty()) {
    check(H5Pset_chunk(layout.id_, static_cast<int>(chunk.size()), sizes(chunk).data()));
    check(H5Pset_shuffle(layout.id_));
    check(H5Pset_deflate(layout.id_, 1));
  }
  return own(
      H5Dcreate2(id_, name.c_str(), type_of(number), space(shape).id_, H5P_DEFAULT, layout.id_, H5P_DEFAULT));
}

void Hdf5Node::write(const Slab& slab, Number number, const void* values) const {
  const Hdf5Node in_memory = space(slab.size.empty() ? Extents{1} : slab.size);
  check(slab.size.empty() ? H5Sselect_none(in_memory.id_) : 0);
  const Hdf5Node transfer = own(H5Pcreate(H5P_DATASET_XFER));
  if (file_->ranks.count() > 1) check(H5Pset_dxpl_mpio(transfer.id_, H5FD_MPIO_COLLECTIVE));
  check(H5Dwrite(id_, type_of(number), in_memory.id_, select(slab).id_, transfer.id_, values));
  if (file_->ranks.count() == 1) check(H5Dflush(id_));
}

bool Hdf5Node::has(const std::string& name) const { return H5Lexists(id_, name.c_str(), H5P_DEFAULT) > 0; }

bool Hdf5Node::has_attribute(const std::string& name) const { return H5Aexists(id_, name.c_str()) > 0; }

Hdf5Node Hdf5Node::open(const std::string& name) const {
  return own(H5Oopen(id_, name.c_str(), H5P_DEFAULT));
}

std::vector<double> Hdf5Node::numbers(const std::string& name, Index count) const {
  const Hdf5Node attribute = own(H5Aopen(id_, name.c_str(), H5P_DEFAULT));
  check(H5Sget_simple_extent_npoints(own(H5Aget_space(attribute.id_)).id_) == count ? 0 : -1);
  std::vector<double> values(count);
  check(H5Aread(attribute.id_, H5T_NATIVE_DOUBLE, values.data()));
  return values;
}

std::string Hdf5Node::text() const {
  const Hdf5Node type = own(H5Dget_type(id_));
  check(H5Sget_simple_extent_npoints(own(H5Dget_space(id_)).id_) == 1 ? 0 : -1);
  std::string text(H5Tget_size(type.id_), '\0');
  check(H5Dread(id_, type.id_, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()));
  return text;
}

Hdf5Node::Extents Hdf5Node::shape() const {
  const Hdf5Node whole = own(H5Dget_space(id_));
  std::vector<hsize_t> extents(std::max(0, H5Sget_simple_extent_ndims(whole.id_)));
  check(H5Sget_simple_extent_dims(whole.id_, extents.data(), nullptr));
  return {extents.begin(), extents.end()};
}

void Hdf5Node::read(const Slab& slab, Number number, void* values) const {
  if (slab.size.empty()) return;
  check(H5Dread(id_, type_of(number), space(slab.size).id_, select(slab).id_, H5P_DEFAULT, values));
}

}  // namespace lbm
