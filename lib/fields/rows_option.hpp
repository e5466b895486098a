#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "record/option.hpp"

namespace rkit {

/// --rows, which picks among a twist's six directions. Its value is their places, in the order given.
class RowsOption final : public ValueOption<std::vector<int>> {
 public:
  RowsOption(OptionTable& table, std::string help)
      : ValueOption(table, {"rows", std::move(help), "", Offer::choices}, "x,y,z,rx,ry,rz") {}
  std::vector<std::string> choices() const override { return {"x", "y", "z", "rx", "ry", "rz"}; }

 private:
  void parse(std::string_view text) override {
    for (const std::string& name : split(text, ',')) {
      const int row = index_of(choices(), name);
      if (row < 0) fatal("\"{}\" is not one of {}", excerpt(name), join(choices()));
      if (std::find(value_.begin(), value_.end(), row) != value_.end()) fatal("{} is named twice", name);
      value_.push_back(row);
    }
  }
};

}  // namespace rkit
