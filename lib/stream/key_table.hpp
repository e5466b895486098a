#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace rkit {

inline constexpr int kMaxSlots = 128;
inline constexpr int kNoSlot = -1;
using Slots = std::bitset<kMaxSlots>;

/// The keys that a run cares about, each with a small number: its slot. With std::unordered_map in its place, rdyn
/// takes 6% longer.
class KeyTable {
 public:
  KeyTable() { buckets_.fill(kNoSlot); }

  /// The slot of `key`, which is added if it is new.
  int add(std::string_view key);
  int find(std::string_view key) const { return find(key, hash(key)); }

  int find(std::string_view key, std::uint64_t key_hash) const {
    for (std::size_t bucket = key_hash >> 55;; bucket = (bucket + 1) % kBuckets) {
      const int slot = buckets_[bucket];
      if (slot == kNoSlot) return slot;
      // The hash of a short key is its very bytes, scrambled.
      if (hashes_[slot] == key_hash && (key.size() < 8 ? keys_[slot].size() == key.size() : keys_[slot] == key)) {
        return slot;
      }
    }
  }

  const std::string& key(int slot) const { return keys_[slot]; }
  int size() const { return static_cast<int>(keys_.size()); }

  /// The scanner converts the numbers of these slots as it passes them.
  Slots numeric;

  static std::uint64_t hash(std::string_view key);

  /// The same, for a key with eight readable bytes after its start.
  static std::uint64_t hash_padded(std::string_view key) {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::memcpy(&head, key.data(), 8);
    if (key.size() < 8) return (head & ((std::uint64_t{1} << (8 * key.size())) - 1)) * kScramble;
    std::memcpy(&tail, key.data() + key.size() - 8, 8);
    return (head * kScramble + tail + key.size()) * kScramble;
  }

 private:
  static constexpr std::size_t kBuckets = 512;
  static constexpr std::uint64_t kScramble = 0x9E3779B97F4A7C15;

  std::array<std::int16_t, kBuckets> buckets_{};
  std::array<std::uint64_t, kMaxSlots> hashes_{};
  std::vector<std::string> keys_;
};

}  // namespace rkit
