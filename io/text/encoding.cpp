#include "io/text/encoding.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// The form of Unicode that ICU finds likeliest, if any fits. Its guesses at code pages are not taken: they
/// go by the words of a language, and so take a lone `°` in English UTF-8 for Latin-1, and `ñ` for Polish.
std::string encoding_of(std::string_view bytes) {
  // A lead byte at the very end would pass for UTF-8 that is cut short.
  const std::string line = std::string(bytes) + '\n';
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), line.data(), static_cast<int>(line.size()), &status);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  // ICU gives this much to bytes that merely do not rule an encoding out.
  constexpr int no_evidence = 10;
  for (int i = 0; i < count && ucsdet_getConfidence(matches[i], &status) > no_evidence; ++i) {
    std::string name = ucsdet_getName(matches[i], &status);
    if (name == "UTF-8" || name.starts_with("UTF-16")) return name;
  }
  return "windows-1252";
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  // ICU counts in 32 bits.
  if (bytes.size() > 1'000'000'000) throw InputError("it has over 1 GB of text that is not UTF-8");
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()), encoding_of(bytes).c_str())
      .toUTF8String(text);
  return replaced(std::move(text), {{"\ufeff", ""}, {"\r\n", "\n"}, {"\r", "\n"}});
}

bool begins_as_utf16(std::string_view bytes) {
  return encoding_of(bytes.substr(0, 64)).starts_with("UTF-16");
}

std::string_view first_letters(std::string_view text, std::size_t most_bytes) {
  while (most_bytes > 0 && most_bytes < text.size() && U8_IS_TRAIL(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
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
