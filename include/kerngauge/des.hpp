// DES and triple DES in bulk, for old data and for study.
#pragma once

#include <kerngauge/ecb.hpp>

namespace kerngauge {

/// Unfit to protect anything new: a DES key can be searched in hours, and 64-bit blocks repeat.
class DES : public EcbCipher {
 public:
  /// 8 key bytes give DES; 16 and 24 give two-key and three-key 3DES. Parity bits are ignored.
  explicit DES(ConstByteSpan key, const Device& device = Device());
};

}  // namespace kerngauge
