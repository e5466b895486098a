// Reading the JSON files that people write (models, motors and specs), with errors that name the line and the key.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/json_value.hpp"
#include "formats/model_file.hpp"
#include "math/vec3.hpp"

namespace rkit {

/// A value in a JsonFile, or a missing one. Each accessor throws Fatal if the value is of another kind.
class JsonNode {
 public:
  JsonNode(const ModelFile& file, const JsonValue* value, std::string key)
      : key(std::move(key)), file_(&file), value_(value) {}

  /// False if it is missing or null.
  explicit operator bool() const { return value_ != nullptr && !is(JsonValue::Kind::null); }
  bool is_object() const { return is(JsonValue::Kind::object); }
  bool is_array() const { return is(JsonValue::Kind::array); }
  bool is_string() const { return is(JsonValue::Kind::string); }

  // A missing or null value has no members or items.
  JsonNode operator[](std::string_view name) const;
  std::vector<JsonNode> members() const;
  std::vector<JsonNode> items() const;

  /// Also from text such as "90deg". `unit` is the SI unit that it must measure, as for parse_quantity.
  double number(std::string_view unit = "*") const;
  /// `otherwise` if it is missing, and with a warning if it is null. For a limit, null rightly means infinity.
  double number_or(double otherwise, std::string_view unit = "*") const;
  std::vector<double> numbers(std::string_view unit = "*") const;
  /// Zero if it is missing, and with a warning if it is null.
  Vec3 vec3(std::string_view unit) const;
  std::string string() const;
  /// true or false, also as 1 or 0.
  bool flag() const;

  /// Refuses a key that is nearly one of `known`, and warns of any other.
  void check_keys(std::initializer_list<std::string_view> known) const;

  /// "file:line", or the file alone if the value is missing.
  std::string where() const;
  /// The start of its text, for a message.
  std::string shown() const;
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    fatal("{}: {}", where(), fmt::format(format, std::forward<Args>(args)...));
  }

  std::string key;  ///< An item has the key of its list.

 private:
  bool is(JsonValue::Kind kind) const { return value_ != nullptr && value_->kind == kind; }
  void warn_if_null(std::string_view taken_as) const;

  const ModelFile* file_;
  const JsonValue* value_;
};

class JsonFile {
 public:
  /// Throws Fatal if the text is not JSON.
  explicit JsonFile(ModelFile source) : file(std::move(source)), root_(parse_json(file)) {}

  JsonNode root() const { return {file, &root_, "the file"}; }

  const ModelFile file;

 private:
  JsonValue root_;
};

}  // namespace rkit
