#include "hdf5_dataset.hpp"

#include <algorithm>
#include <array>

#include "apart.hpp"
#include "hdf5_chunk.hpp"

namespace rkit::arrays {
namespace {

using Sides = std::array<hsize_t, H5S_MAX_RANK>;

// What the library is asked to convert a stored type to. An enumeration gives its numbers, but h5py's bool is one too.
std::optional<Element> hdf5_element(hid_t type) {
  const std::size_t size = H5Tget_size(type);
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_FLOAT) return Element{Element::Type::real, size == sizeof(float) ? sizeof(float) : sizeof(double)};
  if ((kind != H5T_INTEGER && kind != H5T_ENUM) || size > 8 || !std::has_single_bit(size)) return std::nullopt;
  if (kind == H5T_ENUM && size == 1 && H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "TRUE") >= 0) {
    return Element{Element::Type::flag, 1};
  }
  return Element{H5Tget_sign(type) == H5T_SGN_NONE ? Element::Type::natural : Element::Type::integer, size};
}

hid_t memory_type(const Element& element) {
  if (element.type == Element::Type::real) return element.size == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  const std::array naturals{H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64};
  const std::array integers{H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32, H5T_NATIVE_INT64};
  return (element.type == Element::Type::natural ? naturals : integers)[std::countr_zero(element.size)];
}

std::string hdf5_type_name(hid_t type, const std::optional<Element>& element) {
  const H5T_class_t kind = H5Tget_class(type);
  if (element) return Element{element->type, H5Tget_size(type)}.name();
  if (kind == H5T_STRING) return "text";
  if (kind == H5T_COMPOUND) return "structures";
  if (kind == H5T_VLEN) return "lists of differing lengths";
  return "values of another kind";
}

// A file describes its floats bit by bit, often with no checksum, and the library would convert by any description.
bool is_usual_float(hid_t type) {
  std::size_t sign = 0, exponent = 0, exponent_bits = 0, fraction = 0, fraction_bits = 0;
  if (H5Tget_fields(type, &sign, &exponent, &exponent_bits, &fraction, &fraction_bits) < 0) return false;
  using Bits = std::pair<std::size_t, std::size_t>;  // Of the exponent and the fraction.
  constexpr Bits kHalf{5, 10}, kBrainFloat{8, 7}, kSingle{8, 23}, kDouble{11, 52}, kExtended{15, 64}, kQuad{15, 112};
  constexpr std::array kUsual{kHalf, kBrainFloat, kSingle, kDouble, kExtended, kQuad};
  const Bits bits{exponent_bits, fraction_bits};
  if (std::find(kUsual.begin(), kUsual.end(), bits) == kUsual.end()) return false;
  const bool fills_its_bytes = bits == kExtended || sign + 1 == 8 * H5Tget_size(type);
  return fills_its_bytes && fraction == 0 && exponent == fraction_bits && sign == exponent + exponent_bits &&
         H5Tget_ebias(type) == (std::size_t{1} << (exponent_bits - 1)) - 1;
}

// How an array is stored. One that is not chunked counts as a single chunk.
struct Storage {
  bool chunked = false;
  bool has_fill_value = false;  // Its writer chose what the parts that were never written hold.
  Sides chunk{};
  std::uint64_t band_bytes = 0;  // Of all the chunks that one row lies in.
  ChunkForm form{};
};

std::vector<H5Z_filter_t> require_filters(hid_t properties) {
  std::vector<H5Z_filter_t> filters;
  for (int i = 0; i < H5Pget_nfilters(properties); ++i) {
    std::array<char, 32> name{};
    const H5Z_filter_t filter =
        H5Pget_filter2(properties, i, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
    filters.push_back(filter);
    if (H5Zfilter_avail(filter) > 0) continue;
    damaged(
        "it needs a plugin for the HDF5 filter {} ({}); Debian has hdf5-plugin-lzf and hdf5-filter-plugin, and "
        "HDF5_PLUGIN_PATH finds others",
        filter, name.data());
  }
  return filters;
}

Storage storage_of(hid_t file, const Array& array) {
  const Handle dataset(H5Dopen2(file, array.name.c_str(), H5P_DEFAULT));
  const Handle properties(H5Dget_create_plist(*dataset)), type(H5Dget_type(*dataset));
  H5D_fill_value_t fill{};
  if (H5Pfill_value_defined(*properties, &fill) < 0) hdf5_failed("its layout cannot be read");
  if (H5Tget_class(*type) == H5T_FLOAT && !is_usual_float(*type)) damaged("its floats have an unknown layout");
  Storage storage{.chunked = H5Pget_layout(*properties) == H5D_CHUNKED,
                  .has_fill_value = fill == H5D_FILL_VALUE_USER_DEFINED};
  std::copy(array.shape.begin(), array.shape.end(), storage.chunk.begin());
  if (!storage.chunked) return storage;

  storage.form.filters = require_filters(*properties);
  const int rank = H5Pget_chunk(*properties, H5S_MAX_RANK, storage.chunk.data());
  std::vector<std::uint64_t> factors(storage.chunk.begin(), storage.chunk.begin() + array.shape.size());
  factors.push_back(H5Tget_size(*type));
  storage.band_bytes = product(factors);
  if (rank != static_cast<int>(array.shape.size()) || storage.band_bytes == 0) damaged("its chunks' shape is damaged");
  if (storage.band_bytes > kMaxHdf5ChunkBytes) {
    over_limit("its chunks are over the limit of {} MiB; h5repack can make them smaller", kMaxHdf5ChunkBytes >> 20);
  }
  storage.form.bytes = storage.band_bytes;
  if (first_plain_chunk_has_wrong_size(*dataset, storage.form)) damaged("a chunk has the wrong size");
  for (int d = 1; d < rank; ++d) storage.band_bytes *= (array.shape[d] + storage.chunk[d] - 1) / storage.chunk[d];
  return storage;
}

// The cache holds one band of chunks, so that each is unpacked once.
Handle open_with_cache(hid_t file, const std::string& name, const Storage& storage) {
  constexpr std::size_t kSlots = 2003;
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_chunk_cache(*access, kSlots, std::min(storage.band_bytes, kMaxHdf5ChunkBytes), 1);
  return Handle(H5Dopen2(file, name.c_str(), *access));
}

class DatasetReader final : public ArrayReader {
 public:
  DatasetReader(hid_t file, const Array& array)
      : array_(array),
        storage_(storage_of(file, array)),
        dataset_(open_with_cache(file, array.name, storage_)),
        space_(H5Dget_space(*dataset_)) {}

  // One band of chunks at a time, so that a damaged chunk costs no row before it.
  void read(std::size_t count, Buffer<char>& rows) override {
    while (count > 0) {
      note_progress();
      const std::uint64_t into_band = next_ % storage_.chunk[0];
      if (into_band == 0 && !is_stored({next_}, 1)) {
        damaged("it ends after {} of its {} rows: the next was never written, or is lost", next_, array_.rows());
      }
      const std::size_t part = std::min<std::uint64_t>(count, storage_.chunk[0] - into_band);
      read_within_band(part, rows);
      next_ += part;
      count -= part;
    }
  }

 private:
  // Whether the file holds the chunk at `corner`, and those beside it along side `d` and later ones, or has a fill
  // value in their place. For one that it lacks, the library would give zeros.
  bool is_stored(Sides corner, std::size_t d) const {
    if (!storage_.chunked) {
      const Handle type(H5Dget_type(*dataset_));
      const hsize_t bytes = H5Dget_storage_size(*dataset_);
      return bytes == 0 ? storage_.has_fill_value : bytes / H5Tget_size(*type) >= product(array_.shape);
    }
    if (d == array_.shape.size()) {
      hsize_t bytes = 0;
      const bool is_written = H5Dget_chunk_storage_size(*dataset_, corner.data(), &bytes) >= 0 && bytes > 0;
      if (is_written && has_wrong_size(*dataset_, corner.data(), bytes, storage_.form)) {
        damaged("it is damaged after {} of its {} rows (a chunk has the wrong size)", next_, array_.rows());
      }
      return is_written || storage_.has_fill_value;
    }
    for (; corner[d] < array_.shape[d]; corner[d] += storage_.chunk[d]) {
      if (!is_stored(corner, d + 1)) return false;
    }
    return true;
  }

  void read_within_band(std::size_t count, Buffer<char>& rows) {
    const Sides start{next_};
    Sides sides{};
    std::copy(array_.shape.begin(), array_.shape.end(), sides.begin());
    sides[0] = count;
    const Handle memory(H5Screate_simple(static_cast<int>(array_.shape.size()), sides.data(), nullptr));
    const std::size_t bytes = count * array_.row_bytes();
    char* into = rows.room(bytes);
    if (H5Sselect_hyperslab(*space_, H5S_SELECT_SET, start.data(), nullptr, sides.data(), nullptr) < 0 ||
        H5Dread(*dataset_, memory_type(*array_.element), *memory, *space_, H5P_DEFAULT, into) < 0) {
      hdf5_failed(fmt::format("it is damaged after {} of its {} rows", next_, array_.rows()));
    }
    rows.end_at(into + bytes);
  }

  Array array_;
  Storage storage_;
  Handle dataset_, space_;
  hsize_t next_ = 0;
};

}  // namespace

void hdf5_failed(std::string_view what) {
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  damaged("{} ({})", what, cause.substr(0, cause.find('\n')));
}

Array describe_dataset(hid_t dataset, const std::string& name) {
  const Handle space(H5Dget_space(dataset)), type(H5Dget_type(dataset)), properties(H5Dget_create_plist(dataset));
  Sides sides{}, most{};
  const int rank = H5Sget_simple_extent_dims(*space, sides.data(), most.data());
  if (rank < 0 || !type || !properties || !std::equal(sides.begin(), sides.end(), most.begin(), std::less_equal{})) {
    damaged("{}: its shape or type is damaged", name);
  }
  Array array{.name = name, .shape = {sides.begin(), sides.begin() + rank}};
  // If one of those files were missing or short, the library would give zeros, and say nothing.
  if (H5Pget_layout(*properties) == H5D_VIRTUAL || H5Pget_external_count(*properties) != 0) {
    array.type = "pieces of other files";
    return array;
  }
  array.element = hdf5_element(*type);
  array.type = hdf5_type_name(*type, array.element);
  return array;
}

std::unique_ptr<ArrayReader> dataset_reader(hid_t file, const Array& array) {
  return std::make_unique<DatasetReader>(file, array);
}

}  // namespace rkit::arrays
