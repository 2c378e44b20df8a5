// DES and triple DES in bulk, for old data and for study.
#pragma once

#include <kerngauge/ecb.hpp>

namespace kerngauge {

/// DES or 3DES with one key on one device. Do not use either to protect new data: a DES key can be
/// found by search in hours, and 64-bit blocks repeat after some gigabytes.
class DES : public EcbCipher {
 public:
  /// A key of 8 bytes gives DES, one of 16 gives two-key 3DES, and one of 24 gives three-key 3DES.
  /// Parity bits are ignored.
  explicit DES(ConstByteSpan key, const Device& device = Device());
};

}  // namespace kerngauge
