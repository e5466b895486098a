#include "stream/number_list.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "base/cpu.hpp"
#include "base/strings.hpp"
#include "stream/byte_words.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace rkit {
namespace {

const char* skip_digits(const char* p) {
  if (!is_digit(*p)) return nullptr;
  for (;; p += sizeof(std::uint64_t)) {
    const std::uint64_t others = bytes_not_digits(load_word(p));
    if (others != 0) return p + std::countr_zero(others) / 8;
  }
}

// Steps over the bracket or comma before a number, and one space after it.
const char* to_number(const char* p, bool& spaced) {
  if (p[1] != ' ') return p + 1;
  spaced = true;
  return p + 2;
}

NumberList read_plain(const char* p, double* values, int most) {
  bool spaced = false;
  for (int count = 0; count < most; ++count) {
    p = to_number(p, spaced);
    p = values != nullptr ? read_json_number(p, values[count]) : skip_json_number(p);
    if (p == nullptr || (values != nullptr && !std::isfinite(values[count]))) break;
    if (*p != ',') return *p == ']' ? NumberList{p + 1, count + 1, spaced} : NumberList{};
  }
  return {};
}

#if defined(__x86_64__)
// Lists are checked and gathered a number at a time, 32 bytes a load, with no branch on a sign or a length. They are
// then converted four at a time. Anything rare goes to fast_float. With fast_float alone the README's rdyn takes 21%
// more CPU time, and the whole pipeline, which is mostly IK and plotting, about 2% more.
#define RKIT_WIDE __attribute__((target("avx2,bmi,bmi2,fma"), flatten))

constexpr unsigned kMostDecimals = 22;  // Powers of ten up to here are exact doubles.

struct Scale {
  double power, inverse;
};
alignas(16) constexpr auto kScales = [] {
  std::array<Scale, 2 * (kMostDecimals + 1)> scales{};  // Positive and negative by turns.
  double power = 1;
  for (Scale& scale : scales) {
    scale = {power, 1 / power};
    power *= power > 0 ? -1 : -10;
  }
  return scales;
}();

// Loaded at `count`, it is a mask of the last `count` bytes.
alignas(64) constexpr auto kLastBytes = [] {
  std::array<char, 64> step{};
  for (int i = 32; i < 64; ++i) step[i] = -1;
  return step;
}();

RKIT_WIDE inline __m256i load(const char* p) { return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(p)); }

// The bytes that the loops compare with. g++ 12 would build them anew for each number if it knew their values.
struct Digits {
  RKIT_WIDE Digits() : zero(_mm256_set1_epi8('0')), nine(_mm256_set1_epi8(9)) { asm("" : "+x"(zero), "+x"(nine)); }

  // If the text is a valid number with no exponent that is not too long, calls take(sign, decimals, length) and
  // returns its end. A whole number has 0 decimals.
  template <class Take>
  RKIT_WIDE const char* match(const char* p, Take take) const {
    const __m256i values = _mm256_sub_epi8(load(p), zero);
    const std::size_t sign = *p == '-' ? 1 : 0;
    const std::size_t digits =
        static_cast<unsigned>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(values, nine), values)));
    const std::size_t others = ~(digits | sign), point = _tzcnt_u64(others), end = _tzcnt_u64(_blsr_u64(others));
    if (point != sign + 1) [[unlikely]] {
      if (point == sign || p[sign] == '0' || point > 24) return nullptr;
    }
    if (p[point] != '.') [[unlikely]] {
      return (p[point] | 0x20) == 'e' ? nullptr : (take(sign, 0, point), p + point);
    }
    if (end - point - 2 >= kMostDecimals || end >= 32 || (p[end] | 0x20) == 'e') [[unlikely]] {
      return nullptr;
    }
    take(sign, end - point - 1, end);
    return p + end;
  }

  __m256i zero, nine;
};

RKIT_WIDE NumberList check_wide(const char* p, int most) {
  const Digits digits;
  bool spaced = false;
  for (int count = 1; count <= most; ++count) {
    const char* start = to_number(p, spaced);
    p = digits.match(start, [](std::size_t, std::size_t, std::size_t) {});
    if (p == nullptr && (p = skip_json_number(start)) == nullptr) break;
    if (*p != ',') return *p == ']' ? NumberList{p + 1, count, spaced} : NumberList{};
  }
  return {};
}

// Numbers whose digits have been gathered.
struct Batch {
  static constexpr int kSize = 16;

  struct Entry {
    __m256i fours;  // The digits, right-aligned and without the point, summed in fours.
    __m128d scale;  // A Scale, with the number's sign.
    const char* text;
  };
  std::array<Entry, kSize> entries;

  RKIT_WIDE static Entry gather(const char* p, std::size_t sign, std::size_t decimals, std::size_t length,
                                __m256i zero) {
    const std::size_t point = decimals != 0 ? 1 : 0;
    const char* last = p + length - 32;
    const __m256i fraction = load(&kLastBytes[decimals]);
    const __m256i joined =
        _mm256_or_si256(_mm256_andnot_si256(fraction, load(last - point)), _mm256_and_si256(fraction, load(last)));
    const __m256i digits = _mm256_and_si256(_mm256_sub_epi8(joined, zero), load(&kLastBytes[length - point - sign]));
    const __m256i twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A));
    return {_mm256_madd_epi16(twos, _mm256_set1_epi32(0x00010064)), _mm_load_pd(&kScales[2 * decimals + sign].power),
            p};
  }

  // An entry that `convert` will leave to fast_float.
  RKIT_WIDE static Entry deferred(const char* p) { return {_mm256_set1_epi32(1), _mm_set1_pd(1), p}; }

  // The quotient of the digits and the power of ten, with its remainder found exactly by fused multiply-adds. It is the
  // nearest double unless it lies so near a tie that nudging the correction changes it. Returns a bit for each that is
  // sure.
  RKIT_WIDE static unsigned convert_four(const Entry* e, __m256d& values) {
    const __m256i to_eights = _mm256_set1_epi32(0x00012710);
    const __m256i ab = _mm256_madd_epi16(_mm256_packus_epi32(e[0].fours, e[1].fours), to_eights);
    const __m256i cd = _mm256_madd_epi16(_mm256_packus_epi32(e[2].fours, e[3].fours), to_eights);
    const __m256i even = _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(ab), _mm256_castsi256_ps(cd), 0x88));
    const __m256i odd = _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(ab), _mm256_castsi256_ps(cd), 0xDD));
    const __m128i top = _mm256_castsi256_si128(odd);
    const __m128i too_long = _mm_or_si128(_mm_cmpgt_epi32(_mm256_castsi256_si128(even), _mm_setzero_si128()),
                                          _mm_cmpgt_epi32(top, _mm_set1_epi32(9999)));
    const __m256d shift = _mm256_set1_pd(1e8), tail = _mm256_cvtepi32_pd(_mm256_extracti128_si256(odd, 1));
    const __m256d head =
        _mm256_fmadd_pd(_mm256_cvtepi32_pd(top), shift, _mm256_cvtepi32_pd(_mm256_extracti128_si256(even, 1)));
    const __m256d high = _mm256_fmadd_pd(head, shift, tail), low = _mm256_fmsub_pd(head, shift, high) + tail;
    const __m256d first = _mm256_set_m128d(e[2].scale, e[0].scale), second = _mm256_set_m128d(e[3].scale, e[1].scale);
    const __m256d power = _mm256_unpacklo_pd(first, second), inverse = _mm256_unpackhi_pd(first, second);
    const __m256d quotient = high * inverse, correction = (_mm256_fnmadd_pd(quotient, power, high) + low) * inverse;
    values = _mm256_fmadd_pd(correction, _mm256_set1_pd(1 + 0x1p-40), quotient);
    const __m256d other = _mm256_fmadd_pd(correction, _mm256_set1_pd(1 - 0x1p-40), quotient);
    values = _mm256_or_pd(values, _mm256_and_pd(power, _mm256_set1_pd(-0.0)));  // For "-0".
    return _mm256_movemask_pd(_mm256_cmp_pd(values, other, _CMP_EQ_OQ)) & ~_mm_movemask_ps(_mm_castsi128_ps(too_long));
  }

  // False if a number is not finite.
  RKIT_WIDE bool convert(int count, double* values) {
    for (int i = count; i % 4 != 0; ++i) entries[i] = deferred(nullptr);
    for (int first = 0; first < count; first += 4) {
      const int size = std::min(count - first, 4);
      __m256d four;
      const unsigned left = ~convert_four(&entries[first], four) & ((1U << size) - 1);
      _mm256_maskstore_pd(values + first, _mm256_cmpgt_epi64(_mm256_set1_epi64x(size), _mm256_setr_epi64x(0, 1, 2, 3)),
                          four);
      for (int i = first; left != 0 && i < first + size; ++i) {
        if ((left >> (i - first) & 1) != 0) read_json_number(entries[i].text, values[i]);
        if (!std::isfinite(values[i])) return false;
      }
    }
    return true;
  }
};

RKIT_WIDE NumberList read_wide(const char* p, double* values, int most) {
  if (values == nullptr) return check_wide(p, most);
  const Digits digits;
  Batch batch;
  bool spaced = false;
  for (int done = 0; done < most;) {
    Batch::Entry* const first = batch.entries.data();
    Batch::Entry* const full = first + std::min(Batch::kSize, most - done);
    Batch::Entry* entry = first;
    do {
      const char* start = to_number(p, spaced);
      p = digits.match(start, [&](std::size_t sign, std::size_t decimals, std::size_t length)
                                  RKIT_WIDE { *entry = Batch::gather(start, sign, decimals, length, digits.zero); });
      if (p == nullptr) [[unlikely]] {
        *entry = Batch::deferred(start);
        if ((p = skip_json_number(start)) == nullptr) return {};
      }
    } while (++entry != full && *p == ',');
    const auto count = static_cast<int>(entry - first);
    if (!batch.convert(count, values + done)) break;
    done += count;
    if (*p != ',') return *p == ']' ? NumberList{p + 1, done, spaced} : NumberList{};
  }
  return {};
}
#else
constexpr auto read_wide = read_plain;
#endif

}  // namespace

NumberList read_number_list(const char* text, double* values, int most) {
  static const auto read = use_simd() ? read_wide : read_plain;
  return read(text, values, most);
}

[[gnu::noinline]] const char* skip_json_number(const char* text) {
  const char* p = text + (*text == '-');
  p = *p == '0' ? p + 1 : skip_digits(p);
  if (p != nullptr && *p == '.') p = skip_digits(p + 1);
  if (p != nullptr && (*p | 0x20) == 'e') p = skip_digits(p + 1 + (p[1] == '+' || p[1] == '-'));
  return p;
}

const char* read_json_number(const char* text, double& value) {
  const char* end = skip_json_number(text);
  value = 0;
  if (end != nullptr) fast_float::from_chars(text, end, value);
  return end;
}

}  // namespace rkit
