#include "io/encoding.hpp"

#include <cstdint>
#include <optional>

#include <iconv.h>

namespace lbm {
namespace {

/// Nothing if the bytes are not in that encoding.
std::optional<std::string> decoded(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

std::string as_utf8(std::string bytes) {
  // Without a mark, UTF-16 shows in the zero half of its first letter.
  const bool is_little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == '\0');
  const bool is_big = bytes.starts_with("\xfe\xff") || bytes.starts_with('\0');
  std::optional<std::string> text = decoded(bytes, is_little ? "UTF-16LE" : is_big ? "UTF-16BE" : "UTF-8");
  if (!text) text = decoded(bytes, "WINDOWS-1252");
  return replaced(std::move(text).value_or(std::move(bytes)), {{"\ufeff", ""}, {"\r\n", "\n"}, {"\r", "\n"}});
}

std::string plain_signs(std::string text) {
  return replaced(std::move(text),
                  {{"\u2212", "-"}, {"\u2013", "-"}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "}});
}

std::string replaced(std::string text,
                     const std::vector<std::pair<std::string_view, std::string_view>>& pairs) {
  for (const auto& [pattern, replacement] : pairs) {
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.find(pattern, done)) != std::string::npos; done = at + pattern.size())
      result.append(text, done, at - done).append(replacement);
    if (done > 0) text = std::move(result.append(text, done));
  }
  return text;
}

}  // namespace lbm
