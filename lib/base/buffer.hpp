#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

namespace rkit {

/// A growing array of plain values that is not cleared as it grows. Both ends are padded, so that wide loads and
/// stores may run past them. Growing as std::vector does, by a cleared copy, is as fast, but raises the peak memory of
/// rsmooth diff on long episodes from 42 to 65 MiB.
template <class T>
class Buffer {
 public:
  static constexpr std::size_t kPadding = 64 / sizeof(T);

  Buffer() { grow(0); }
  Buffer(const Buffer& other) : Buffer() { append(other.data(), other.size()); }
  Buffer& operator=(const Buffer& other) {
    if (this != &other) assign(other.data(), other.size());
    return *this;
  }
  ~Buffer() { std::free(data_ - kPadding); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }

  /// Makes room for `count` more values and returns where they go; `end_at` then says how far they went.
  T* room(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      grow(size_ + count);
    }
    return end();
  }
  void end_at(const T* new_end) { size_ = static_cast<std::size_t>(new_end - data_); }
  void shrink(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  void push(const T& value) {
    *room(1) = value;
    ++size_;
  }
  void append(const T* values, std::size_t count) {
    if (count > 0) std::memcpy(room(count), values, count * sizeof(T));
    size_ += count;
  }
  void assign(const T* values, std::size_t count) {
    clear();
    append(values, count);
  }

 private:
  [[gnu::noinline]] void grow(std::size_t needed) {
    const std::size_t capacity = std::max(needed, capacity_ + capacity_ / 2);
    void* block = std::realloc(data_ != nullptr ? data_ - kPadding : nullptr, (capacity + 2 * kPadding) * sizeof(T));
    if (block == nullptr) throw std::bad_alloc();
    std::memset(block, 0, kPadding * sizeof(T));
    data_ = static_cast<T*>(block) + kPadding;
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Padded text: the only kind that the record scanner may be given.
class Text : public Buffer<char> {
 public:
  Text() = default;
  explicit Text(std::string_view text) { *this = text; }
  Text& operator=(std::string_view text) {
    assign(text.data(), text.size());
    seal();
    return *this;
  }
  Text& operator+=(std::string_view text) {
    append(text.data(), text.size());
    return *this;
  }
  Text& operator+=(char c) {
    push(c);
    return *this;
  }
  std::string_view view() const { return {data(), size()}; }

  /// Puts a NUL after the text, at which every scan stops.
  void seal() { *end() = '\0'; }
};

}  // namespace rkit
