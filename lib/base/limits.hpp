// The sizes past which input is refused.
#pragma once

#include <cstddef>

namespace rkit {

inline constexpr std::size_t kMaxRecordBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxModelBytes = std::size_t{64} << 20;
inline constexpr int kMaxNesting = 256;
inline constexpr int kMaxJoints = 1024;
/// Records or steps that options or one record may ask for. More would never end.
inline constexpr double kMaxCount = 1e12;

}  // namespace rkit
