#include "stream/framer.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "stream/byte_words.hpp"

namespace rkit {
namespace {

// Whether eight bytes all lie from '$' to '?', as those of a list of numbers do. None of them changes the state.
bool only_numbers(const char* p) {
  const std::uint64_t word = load_word(p);
  return bytes_below(word, '$') == 0 && (word & 0xC0 * kEachByte) == 0;
}

}  // namespace

void Framer::start(char c) {
  begin_ = at_;
  depth_ = 1;
  opener_ = c;
  first_line_ = true;
  if (c == ']') in_array_ = false;
  switch (c) {
    case '{': state_ = State::nested; break;
    case '[': state_ = State::bracket; break;
    case ',': state_ = State::comma; break;
    case '#': state_ = State::comment; break;
    case '\xEF': state_ = State::mark; break;
    default: state_ = is_space(c) || c == ']' ? State::between : State::line;
  }
}

void Framer::take_nested(char c) {
  state_ = State::nested;
  if (c == '"') state_ = State::string;
  if (c == '\n') {
    state_ = State::new_line;
    first_line_ = false;
  }
  const char closer = opener_ == '{' ? '}' : ']';
  if (c == opener_) ++depth_;
  if (c == closer) --depth_;
  if (depth_ == 0) state_ = opener_ == '{' ? State::trailer : State::line;
}

void Framer::take_in_string(char c) {
  if (c == '\n') {
    take_nested(c);
  } else if (state_ == State::escape) {
    state_ = State::string;
  } else if (c == '\\') {
    state_ = State::escape;
  } else if (c == '"') {
    state_ = State::nested;
  }
}

// Takes one byte, unless the record ends before it.
bool Framer::ends_before(char c) {
  switch (state_) {
    case State::between: start(c); return false;
    case State::comment:
      if (c == '\n' || c == '\r') state_ = State::between;
      return false;
    case State::mark:
      if (c != (depth_++ == 1 ? '\xBB' : '\xBF')) break;
      if (depth_ == 3) state_ = State::between;
      return false;
    case State::comma:
      if (c == '{' || c == '\n') start(c);
      if (c == '{' || is_space(c)) return false;
      break;
    case State::bracket:
      if (c == '{' || c == ']') {
        in_array_ = true;
        start(c);
      } else if (!is_space(c)) {
        take_nested(c);
      }
      return false;
    case State::new_line:
      if (c == '{' || (c == '[' && opener_ == '[')) return true;
      take_nested(c);
      return false;
    case State::nested: take_nested(c); return false;
    case State::string:
    case State::escape:
      if (c == '\n' && first_line_) return true;
      take_in_string(c);
      return false;
    case State::trailer:
      if (c == '\n' || c == ',' || c == ']' || c == '{' || c == '#') return true;
      if (is_space(c)) return false;
      break;
    case State::line: break;
  }
  state_ = State::line;
  if (c == ']') in_array_ = false;
  return c == '\n' || c == '\r';
}

bool Framer::array_is_cut() const {
  if (state_ == State::bracket) return true;
  return in_array_ &&
         (state_ == State::between || state_ == State::comma || state_ == State::trailer || state_ == State::comment);
}

[[gnu::flatten]] std::optional<Extent> Framer::next(std::string_view text, bool final) {
  bool ended = false;
  for (; at_ < text.size(); ++at_) {
    while (state_ == State::nested && at_ + 8 < text.size() && only_numbers(&text[at_])) at_ += 8;
    ended = ends_before(text[at_]);
    if (ended) break;
  }
  if (!ended && !final) return std::nullopt;
  const State state = std::exchange(state_, State::between);
  if (state == State::between || state == State::comment || state == State::bracket || state == State::comma) {
    return std::nullopt;
  }
  const Extent extent{begin_, at_};
  if (ended && state == State::trailer && text[at_] == ',') ++at_;
  return extent;
}

void Framer::forget(std::size_t count) {
  at_ -= count;
  begin_ -= std::min(begin_, count);
}

}  // namespace rkit
