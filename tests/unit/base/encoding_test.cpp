#include "base/encoding.hpp"

#include <catch2/catch.hpp>

#include "stream/json_string.hpp"

namespace rkit::test {

TEST_CASE("only the byte sequences that RFC 3629 allows are UTF-8") {
  for (const char* valid : {"", "a", "\xC2\x80", "\xE0\xA0\x80", "\xED\x9F\xBF", "\xEF\xBF\xBF", "\xF4\x8F\xBF\xBF"})
    CHECK(is_utf8(valid));
  // A stray byte, a cut character, two overlong forms, a surrogate, and two past U+10FFFF.
  for (const char* broken :
       {"\x80", "\xE2\x82", "\xC1\xBF", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80"})
    CHECK(utf8_prefix(std::string("é").append(broken)) == 2);
}

TEST_CASE("a long text is converted whole") {
  std::string euros;
  for (int i = 0; i < 50000; ++i) euros += "€";
  CHECK(utf8_or_windows_1252(std::string(50000, '\x80')) == euros);
  CHECK(utf8_or_windows_1252(euros) == euros);
}

TEST_CASE("JSON escapes stand for the characters that RFC 8259 gives") {
  CHECK(unescape(R"(\u00e9\n\uD834\uDD1E.)") == "é\n𝄞.");
  CHECK(json_string("é\n\xE9") == R"("é\n\u00e9")");
}

}  // namespace rkit::test
