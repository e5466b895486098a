// What the fuzz targets of sources share: any bytes give a refusal, or valid records.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "as_text.hpp"
#include "base/log.hpp"
#include "run/format.hpp"
#include "stream/scanner.hpp"
#include "stream/source.hpp"

// A small file may stand for rows without end, as an HDF5 array of its fill value does.
inline constexpr int kMostChunks = 100;

template <class MakeSource>
void check_source(MakeSource make_source) {
  using namespace rkit;
  log::set_level(log::Level::quiet);
  try {
    const std::unique_ptr<Source> source = make_source();
    Chunk chunk;
    for (int count = 0; count < kMostChunks && source->next(chunk); ++count) {
      if (count_lines(chunk.text.view()) != std::ssize(chunk.origins)) std::abort();
      for_each_line(chunk.text.view(), [](JsonView record) {
        if (!record.is_object() || !is_json(record.text())) std::abort();
      });
    }
  } catch (const Fatal&) {
    return;
  }
}
