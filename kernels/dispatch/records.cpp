#include "kernels/dispatch/records.hpp"

#include <algorithm>

#include "kernels/layouts/words.hpp"

namespace lbm {
namespace {

template <class Record>
Record fetch(const void* memory) {
  Record record;
  std::memcpy(&record, memory, sizeof record);
  return record;
}

template <class Record>
void deliver(const Record& record, void* memory) {
  std::memcpy(memory, &record, sizeof record);
}

template <class To, class From>
To converted(const From& from) {
  To to;
  std::copy(from.begin(), from.end(), to.begin());
  return to;
}

}  // namespace

Index record_bytes(Storage storage) {
  return storage == Storage::compact ? Index{sizeof(Words<float>)} : direction_count * number_bytes(storage);
}

Cumulants<double> decode_record(Storage storage, const void* record) {
  if (storage == Storage::compact) return converted<Cumulants<double>>(unpack(fetch<Words<float>>(record)));
  return to_cumulants(to_moments(storage == Storage::distributions_double
                                     ? fetch<Populations<double>>(record)
                                     : converted<Populations<double>>(fetch<Populations<float>>(record))));
}

void encode_record(Storage storage, const Cumulants<double>& state, void* record) {
  if (storage == Storage::compact) return deliver(pack(converted<Cumulants<float>>(state)), record);
  const Populations<double> populations = to_populations(state);
  if (storage == Storage::distributions_double) return deliver(populations, record);
  deliver(converted<Populations<float>>(populations), record);
}

}  // namespace lbm
