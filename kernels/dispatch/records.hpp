// A record is one cell's state exactly as its layout holds it, in an order that is the same on every device.
// Ranks trade records, and checkpoints store them.
#pragma once

#include "kernels/flow/moments.hpp"
#include "kernels/flow/storage.hpp"

namespace lbm {

Index record_bytes(Storage storage);

Cumulants<double> decode_record(Storage storage, const void* record);
void encode_record(Storage storage, const Cumulants<double>& state, void* record);

}  // namespace lbm
