#include "formats/visual.hpp"

#include "base/number.hpp"
#include "base/strings.hpp"

namespace rkit {

void add_visual(Shape shape, std::string_view rgba, std::vector<Shape>& visuals) {
  std::vector<double> numbers;
  for (const auto& word : words(rgba)) numbers.push_back(parse_number(word).value_or(-1));
  const bool is_colour = (numbers.size() == 3 || numbers.size() == 4) && std::ranges::min(numbers) >= 0;
  if (is_colour && numbers.size() == 4 && numbers[3] == 0) return;
  if (is_colour) {
    const bool is_in_bytes = std::ranges::max(std::span(numbers).first(3)) > 2;  // Some files count to 255.
    shape.rgb = (is_in_bytes ? 1.0 / 255 : 1.0) * to_vec3(numbers);
  }
  visuals.push_back(std::move(shape));
}

}  // namespace rkit
