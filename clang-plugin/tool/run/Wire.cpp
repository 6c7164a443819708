#include "tool/run/Wire.h"
#include <algorithm>

namespace dimcheck::tool {
namespace {

auto fields(Location &V) { return std::tie(V.File, V.Line, V.Column, V.Character, V.LineText); }
auto fields(Note &V) { return std::tie(V.Where, V.Message); }
auto fields(Edit &V) { return std::tie(V.Begin, V.End, V.Offset, V.Length, V.Text, V.FileHash); }
auto fields(Finding &V) {
  return std::tie(V.Check, V.Where, V.Function, V.Message, V.IsError, V.DataBytes, V.Notes, V.Fix);
}
auto fields(ReportedDoubt &V) { return std::tie(V.Why, V.Text, V.File, V.Line); }
auto fields(CheckVerdict &V) { return std::tie(V.Check, V.Result, V.Doubt); }
auto fields(LaunchReport &V) {
  return std::tie(V.Kernel, V.Grid, V.Block, V.Axes, V.Decided, V.Doubt, V.Verdicts);
}
auto fields(Launch &V) { return std::tie(V.Where, V.Report); }
auto fields(FileResult &V) {
  return std::tie(V.File, V.State, V.Reason, V.MissingHeaders, V.ParseErrors, V.Remarks,
                  V.FilesRead, V.Findings, V.Launches);
}

/// Visits every byte of a value with \p Copy, which either reads or writes it.
template <typename Copier> struct Transfer {
  Copier Copy;

  template <typename T> void operator()(T &Value) {
    if constexpr (std::is_scalar_v<T>)
      Copy(reinterpret_cast<char *>(&Value), sizeof(Value));
    else
      std::apply([this](auto &...Field) { ((*this)(Field), ...); }, fields(Value));
  }
  template <typename T> void operator()(std::vector<T> &Items) {
    transferSize(Items);
    for (T &Item : Items)
      (*this)(Item);
  }
  void operator()(std::string &Text) {
    transferSize(Text);
    Copy(Text.data(), Text.size());
  }
  template <typename Container> void transferSize(Container &Items) {
    size_t Size = Items.size();
    (*this)(Size);
    Items.resize(Size);
  }
};
template <typename Copier> Transfer(Copier) -> Transfer<Copier>;

} // namespace

std::string encodeResult(FileResult Result) {
  std::string Bytes;
  Transfer{[&](const char *Data, size_t Size) { Bytes.append(Data, Size); }}(Result);
  return Bytes;
}

FileResult decodeResult(llvm::StringRef Bytes) {
  FileResult Result;
  Transfer{[&](char *Data, size_t Size) {
    llvm::StringRef Part = Bytes.take_front(Size);
    std::copy(Part.begin(), Part.end(), Data);
    Bytes = Bytes.substr(Size);
  }}(Result);
  return Result;
}

} // namespace dimcheck::tool
