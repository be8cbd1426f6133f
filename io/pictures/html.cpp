#include "io/pictures/html.hpp"

#include <fmt/format.h>
#include <vtkBase64Utilities.h>

#include "io/text/encoding.hpp"

namespace lbm {
namespace {

constexpr std::string_view page_style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; max-width: 1120px; margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: 0; overflow-wrap: anywhere }
h2 { margin-top: 1.6em; border-bottom: 1px solid #d0d7de }
table { border-collapse: collapse; margin: .5em 0; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .15em 1.4em .15em 0; border-bottom: 1px solid #eaeef2; vertical-align: top }
td:last-child { overflow-wrap: anywhere }
pre { background: #f6f8fa; padding: .8em; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
summary { cursor: pointer; color: #0b5cad }
figure { display: inline-block; vertical-align: top; margin: .6em 0; width: 550px; max-width: 100%; break-inside: avoid }
figcaption { font-size: 13px; padding: 0 1em }
svg, img { max-width: 100%; height: auto; font-size: 12px }
svg image { image-rendering: pixelated }
svg image.smooth { image-rendering: auto }
h2, h3, h2 + .aside { break-after: avoid }
details { margin: .4em 0; overflow-x: auto }
.answers { display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: .7em }
.answer { border: 1px solid #d0d7de; border-top: 3px solid #0b5cad; padding: .6em .9em; break-inside: avoid; overflow-wrap: anywhere }
.answer .figure { font-size: 17px }
.answer b { font-size: 30px; font-weight: 600 }
.answer small { color: #57606a }
.numbers { overflow-x: auto; break-inside: avoid }
.numbers :is(th, td) + :is(th, td) { text-align: right; padding: .15em 0 .15em 1.4em; overflow-wrap: normal }
.numbers td:first-child { overflow-wrap: anywhere; padding-right: 0 }
.warning { background: #fff8c5; border-left: 4px solid #d4a72c; padding: .4em .8em; margin: .4em 0; overflow-wrap: anywhere }
.aside { color: #57606a }
.key { display: inline-block; margin-right: 1em }
.key i { display: inline-block; width: .85em; height: .85em; margin-right: .3em; border: 1px solid #8c959f }
@media screen and (max-width: 480px) {
  svg { font-size: 15px }
  table { font-size: 13px }
  .answers { grid-template-columns: 1fr 1fr }
  .answer { padding: .5em .6em; font-size: 14px }
  .answer b { font-size: 22px }
  .answer .figure { font-size: 14px }
}
@media print {
  body { margin: 0; font-size: 12px; orphans: 1; widows: 1; print-color-adjust: exact; -webkit-print-color-adjust: exact }
  figure { width: 49% }
  body > table { break-inside: avoid }
  figcaption { font-size: 11px }
  .answers { grid-template-columns: repeat(3, 1fr) }
  .answer b { font-size: 24px }
  details:not([open]) { display: none }
}
)";

}  // namespace

std::string page(const std::string& title, const std::string& body) {
  return fmt::format(
      "{0}<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width\">\n"
      "<title>{1}</title>\n<style>{2}</style>\n</head>\n<body>\n<h1>{1}</h1>\n{3}</body>\n</html>\n",
      page_start, escaped(title), page_style, body);
}

std::string escaped(const std::string& text) {
  return replaced(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

std::string element(std::string_view tag, const std::string& content) {
  return fmt::format("<{}>{}</{}>\n", tag, content, tag.substr(0, tag.find(' ')));
}

std::string section_of(const char* heading, const std::string& content) {
  return content.empty() ? "" : element("h2", heading) + content;
}

std::string html_table(const std::vector<std::vector<std::string>>& rows) {
  std::string lines;
  for (const std::vector<std::string>& row : rows) {
    std::string cells;
    for (const std::string& cell : row) cells += element(lines.empty() ? "th" : "td", cell);
    lines += element("tr", cells);
  }
  return element("table", lines);
}

std::string html_figure(const std::string& picture, const std::string& caption) {
  return element("figure", element("figcaption", caption) + picture);
}

std::string folded(const std::string& heading, const std::string& content) {
  return content.empty() ? "" : element("details", element("summary", heading) + content);
}

std::string swatch(const Colour& colour, const std::string& text) {
  return element("span class=\"key\"",
                 fmt::format("<i style=\"background:{}\"></i>{}", css_of(colour), escaped(text)));
}

std::string data_url(const Image& image) {
  const std::string bytes = image.png();
  std::string letters(bytes.size() / 3 * 4 + 4, '\0');
  letters.resize(vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(bytes.data()),
                                            bytes.size(), reinterpret_cast<unsigned char*>(letters.data())));
  return "data:image/png;base64," + letters;
}

}  // namespace lbm
