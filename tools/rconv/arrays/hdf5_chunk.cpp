#include "hdf5_chunk.hpp"

#include <zlib.h>

#include "hdf5_dataset.hpp"

namespace rkit::arrays {

// The library gives the declared size for a chunk with no filters, unless it is asked in this way, which is too slow to
// use on each chunk.
bool first_plain_chunk_has_wrong_size(hid_t dataset, const ChunkForm& form) {
  if (!form.filters.empty()) return false;
  const Handle space(H5Dget_space(dataset));
  hsize_t stored = 0;
  if (H5Dget_chunk_info(dataset, *space, 0, nullptr, nullptr, nullptr, &stored) < 0) return false;
  return stored != 0 && stored != form.bytes;
}

bool has_wrong_size(hid_t dataset, const hsize_t* corner, std::uint64_t stored, const ChunkForm& form) {
  constexpr std::size_t kChecksumBytes = 4;
  if (stored == form.bytes) return false;
  const std::uint64_t most = 2 * form.bytes + 4096;  // No filter makes a chunk that much larger.
  if (stored > most) return true;
  std::vector<Bytef> data(stored);
  std::uint32_t skipped = 0;  // A bit for each filter.
  // Reading the chunk will report this failure, and one of gzip below, with its cause.
  if (H5Dread_chunk(dataset, H5P_DEFAULT, corner, &skipped, data.data()) < 0) return false;
  for (auto i = std::ssize(form.filters) - 1; i >= 0; --i) {
    const H5Z_filter_t filter = form.filters[i];
    if ((skipped >> i & 1) != 0 || filter == H5Z_FILTER_SHUFFLE) continue;
    if (filter == H5Z_FILTER_FLETCHER32) {
      if (data.size() < kChecksumBytes) return true;
      data.resize(data.size() - kChecksumBytes);
    } else if (filter == H5Z_FILTER_DEFLATE) {
      std::vector<Bytef> unpacked(most);
      uLongf size = unpacked.size();
      const int status = uncompress(unpacked.data(), &size, data.data(), data.size());
      if (status != Z_OK) return status == Z_BUF_ERROR;
      unpacked.resize(size);
      data = std::move(unpacked);
    } else {
      return false;
    }
  }
  return data.size() != form.bytes;
}

}  // namespace rkit::arrays
