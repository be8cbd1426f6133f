#include "solver/grid/field_list.hpp"

#include "kernels/dispatch/records.hpp"

namespace lbm {
namespace {

constexpr Index word_bytes = sizeof(std::uint32_t);

}  // namespace

const char* form_of(Storage storage) {
  constexpr std::array forms{"distributions_single", "distributions_double", "compact"};
  return forms[static_cast<std::size_t>(storage)];
}

FieldList::FieldList(Storage storage)
    : storage_(storage),
      fields_{{flow_field, static_cast<int>(record_bytes(storage) / word_bytes), flow_field, flow_field,
               form_of(storage)}} {}

void FieldList::add(FieldSpec field) {
  first_arrays_[field.name] = array_count_;
  array_count_ += field.words;
  fields_.push_back(std::move(field));
}

std::map<std::string, FieldList::Bundle> FieldList::bundles(std::string FieldSpec::*key,
                                                            bool with_means) const {
  std::map<std::string, Bundle> all;
  for (const FieldSpec& field : fields_) {
    if ((field.*key).empty() || (field.is_mean && !with_means)) continue;
    Bundle& bundle = all[field.*key];
    bundle.form = field.form;
    bundle.cell_bytes += field.words * word_bytes;
    for (int word = 0; word < field.words && has(field.name); ++word)
      bundle.arrays.push_back(array_of(field.name) + word);
  }
  return all;
}

double FieldList::memory_bytes() const {
  // A sweep reads one copy of the flow and writes another.
  return static_cast<double>(2 * record_bytes(storage_) + array_count_ * word_bytes) +
         static_cast<double>(group_bytes_) / group_size;
}

Index FieldList::checkpoint_bytes(bool with_means) const {
  Index bytes = 0;
  for (const auto& [name, dataset] : datasets(with_means)) bytes += dataset.cell_bytes;
  return bytes;
}

}  // namespace lbm
