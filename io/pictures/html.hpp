// Pieces of a page that needs no other file and no network. Arguments are HTML, unless they are named text.
#pragma once

#include "io/pictures/image.hpp"

namespace lbm {

/// Every page begins with this.
inline constexpr std::string_view page_start = "<!DOCTYPE html>\n<!-- Written by lbm -->\n";

/// The frame and the style of all pages. The title is text, and also heads the body.
std::string page(const std::string& title, const std::string& body);
std::string escaped(const std::string& text);
/// `tag` may be followed by attributes.
std::string element(std::string_view tag, const std::string& content);
/// Under a heading; nothing if it is empty.
std::string section_of(const char* heading, const std::string& content);
/// The first row holds the headings.
std::string html_table(const std::vector<std::vector<std::string>>& rows);
std::string html_figure(const std::string& picture, const std::string& caption);
/// It opens at a click on its heading, and is printed only if open. Empty if the content is.
std::string folded(const std::string& heading, const std::string& content);
/// An entry of a legend.
std::string swatch(const Colour& colour, const std::string& text);
std::string data_url(const Image& image);

}  // namespace lbm
