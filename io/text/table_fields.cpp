#include "io/text/table_fields.hpp"

#include <algorithm>

#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"

namespace lbm {

std::optional<TableRow> split_fields(std::string_view line, char separator) {
  TableRow fields(1);
  bool is_in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (is_in_quotes && line.substr(i, 2) == "\"\"") {
      fields.back() += line[i++];
    } else if (line[i] == '"' && (is_in_quotes || trimmed(fields.back()).empty())) {
      is_in_quotes = !is_in_quotes;
    } else if (line[i] == separator && !is_in_quotes) {
      fields.emplace_back();
    } else {
      fields.back() += line[i];
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  return is_in_quotes ? std::nullopt : std::optional(std::move(fields));
}

std::pair<std::string_view, std::string_view> split_heading(std::string_view heading) {
  const std::size_t end = heading.find_first_of("[(/");
  if (end == std::string_view::npos) return {heading, ""};
  return {trimmed(heading.substr(0, end)), bare_unit(heading.substr(end + 1))};
}

std::string_view bare_unit(std::string_view unit) {
  unit.remove_prefix(std::min(unit.size(), unit.find_first_not_of("[( ")));
  return unit.substr(0, unit.find_last_not_of("]) ") + 1);
}

std::string in_quotes(std::string_view field) {
  std::string start(first_letters(field, 40));
  std::replace_if(
      start.begin(), start.end(), [](unsigned char c) { return c < ' '; }, '?');
  return "'" + start + "'";
}

std::string with_point(const std::string& field) {
  const bool is_ascii = std::all_of(field.begin(), field.end(), [](unsigned char c) { return c < 0x80; });
  std::string text = is_ascii ? field : std::string(trimmed(plain_signs(field)));
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

bool is_number(const std::string& field) { return to_number(with_point(field)).has_value(); }

bool is_known_error_value(std::string_view field) {
  // Those of Excel, LibreOffice and Google Sheets in English, and the common ones in other languages.
  constexpr std::string_view known =
      " #N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY! "
      "#UNKNOWN! #PYTHON! #EXTERNAL! #TIMEOUT! #GETTING_DATA #ERROR! #FMT "
      "#NV #WERT! #BEZUG! #ZAHL! #ÜBERLAUF! #KALK! #VALEUR! #NOM? #NOMBRE! #NUL! #N/D #¡DIV/0! #¡VALOR! "
      "#¡REF! "
      "#¿NOMBRE? #¡NUM! #¡NULO! #VALOR! #VALORE! #RIF! #NOME? #NÚM! #NULO! #N/B #DEEL/0! #WAARDE! #VERW! "
      "#NAAM? "
      "#GETAL! #LEEG! #SAKNAS! #DIVISION/0! #VÄRDEFEL! #I/T #VÆRDI! #VERDI! #PUUTTUU! #ARVO! #N/D! #DZIEL/0! "
      "#ARG! #ADR! #NAZWA? #LICZBA! #HODNOTA! #NENÍ_K_DISPOZICI #HIÁNYZIK #ÉRTÉK! #YOK #DEĞER! #SAYI/0! #Н/Д "
      "#ДЕЛ/0! #ЗНАЧ! #ССЫЛКА! #ИМЯ? #ЧИСЛО! #ПУСТО! ";
  return may_be_error_value(field) && known.find(" " + std::string(field) + " ") != std::string_view::npos;
}

bool may_be_error_value(std::string_view field) {
  if (field.size() < 3 || field.front() != '#' || field.find_first_of(" \t") != std::string_view::npos)
    return false;
  // A row that is put out of use begins with its first number.
  if (is_number(std::string(field.substr(std::min(field.size(), field.find_first_not_of('#'))))))
    return false;
  return field.ends_with('!') || field.ends_with('?') ||
         std::none_of(field.begin(), field.end(), [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace lbm
