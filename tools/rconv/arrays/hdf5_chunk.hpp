// The HDF5 library trusts a chunk to have the size that its array's description gives. If it is shorter, the library
// gives whatever lies after it in memory, and says nothing.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <vector>

namespace rkit::arrays {

/// How the chunks of an array are kept.
struct ChunkForm {
  std::uint64_t bytes = 0;              ///< Unpacked.
  std::vector<H5Z_filter_t> filters{};  ///< In the order in which they were applied.
};

/// Whether the chunk at `corner`, which takes `stored` bytes of the file, is known to unpack to a wrong size. Only
/// gzip, shuffle and checksums are looked through.
bool has_wrong_size(hid_t dataset, const hsize_t* corner, std::uint64_t stored, const ChunkForm& form);
/// That cannot tell for an array with no filters, which this judges by its first chunk.
bool first_plain_chunk_has_wrong_size(hid_t dataset, const ChunkForm& form);

}  // namespace rkit::arrays
