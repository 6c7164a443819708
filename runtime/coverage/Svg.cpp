#include "coverage/Map.h"
#include "coverage/Report.h"

#include <algorithm>
#include <locale>
#include <sstream>

namespace dimcheck::coverage {
namespace {

constexpr U64 kMargin = 16;
constexpr U64 kMapPixels = 256;
constexpr U64 kMaxCellPixels = 32;
constexpr U64 kLineHeight = 18;
constexpr U64 kCharacterWidth = 8;
constexpr U64 kLineLength = 64;

std::string escape(std::string_view text) {
  std::string escaped;
  for (char c : text)
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  return escaped;
}

/// Breaks at spaces only, so never inside a character. Later lines of a paragraph are indented.
std::vector<std::string> wrap(const std::vector<std::string> &paragraphs) {
  std::vector<std::string> lines;
  for (const std::string &paragraph : paragraphs) {
    std::istringstream words(paragraph);
    lines.emplace_back();
    for (std::string word; words >> word;) {
      if (!lines.back().empty() && lines.back().size() + word.size() >= kLineLength)
        lines.emplace_back(" ");
      lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
  }
  return lines;
}

void rectangle(std::ostream &svg, U64 x, U64 y, U64 width, U64 height, const char *colour) {
  svg << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height
      << "' fill='" << colour << "'/>\n";
}

void label(std::ostream &svg, U64 x, U64 baseline, const std::string &text) {
  svg << "<text x='" << x << "' y='" << baseline << "' xml:space='preserve'>" << escape(text)
      << "</text>\n";
}

/// One rectangle for each run of equal cells in a row.
void drawCells(std::ostream &svg, const Map &map, U64 width, U64 height) {
  for (U32 row = 0; row < map.tiling().rows; ++row) {
    for (U32 first = 0, end = 0; first < map.tiling().columns; first = end) {
      while (end < map.tiling().columns && map.at(end, row) == map.at(first, row))
        ++end;
      rectangle(svg, kMargin + first * width, kMargin + row * height, (end - first) * width, height,
                styleOf(map.at(first, row)).colour);
    }
  }
}

} // namespace

std::string mapSvg(const Summary &summary) {
  const Map map(summary, kMapSide);
  const U64 cellWidth = std::min(kMaxCellPixels, kMapPixels / map.tiling().columns);
  const U64 cellHeight = std::min(kMaxCellPixels, kMapPixels / map.tiling().rows);
  const std::vector<std::string> lines = wrap(reportLines(summary));
  const std::vector<Shade> legend = map.shades();

  const U64 textLeft = 2 * kMargin + cellWidth * map.tiling().columns;
  const U64 textHeight = (lines.size() + 1 + legend.size()) * kLineHeight;
  U64 longestLine = kLineLength;
  for (const std::string &line : lines)
    longestLine = std::max<U64>(longestLine, line.size());
  const U64 width = textLeft + longestLine * kCharacterWidth + kMargin;
  const U64 height = 2 * kMargin + std::max(cellHeight * map.tiling().rows, textHeight);

  std::ostringstream svg;
  svg.imbue(std::locale::classic());
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
      << "' viewBox='0 0 " << width << ' ' << height
      << "' font-family='monospace' font-size='13' shape-rendering='crispEdges'>\n"
      << "<title>" << escape(headline(summary)) << "</title>\n";
  rectangle(svg, 0, 0, width, height, "#ffffff");
  drawCells(svg, map, cellWidth, cellHeight);

  constexpr U64 kSwatch = 11;
  U64 baseline = kMargin + kSwatch;
  for (const std::string &line : lines) {
    label(svg, textLeft, baseline, line);
    baseline += kLineHeight;
  }
  for (Shade shade : legend) {
    baseline += kLineHeight;
    rectangle(svg, textLeft, baseline - kSwatch, kSwatch, kSwatch, styleOf(shade).colour);
    label(svg, textLeft + kLineHeight, baseline, styleOf(shade).meaning);
  }
  svg << "</svg>\n";
  return svg.str();
}

} // namespace dimcheck::coverage
