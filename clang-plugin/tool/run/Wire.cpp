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

// By bindings, so that a new field cannot be forgotten.
auto fields(dialect::ValueUses &V) {
  auto &[A, B, C, D, E] = V;
  return std::tie(A, B, C, D, E);
}
auto fields(dialect::AbsentName &V) {
  auto &[A, B, C, D, E, F, G, H, I, J, K, L, M] = V;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M);
}
auto fields(dialect::AbsentMember &V) {
  auto &[A, B, C, D, E] = V;
  return std::tie(A, B, C, D, E);
}
auto fields(dialect::AbsentNames &V) {
  auto &[A, B, C] = V;
  return std::tie(A, B, C);
}
auto fields(dialect::Recovery::Hidden &V) { return std::tie(V.File, V.Offset, V.Message); }
auto fields(dialect::Recovery &V) { return V.lessons(); }
auto fields(Lessons &V) { return std::tie(V.Repairs, V.MayBlameHeaders, V.Wanted); }
template <typename A, typename B> auto fields(std::pair<A, B> &V) {
  return std::tie(V.first, V.second);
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
  template <typename T> void operator()(std::optional<T> &Value) {
    bool IsSet = Value.has_value();
    (*this)(IsSet);
    if (IsSet)
      (*this)(Value ? *Value : Value.emplace());
    else
      Value.reset();
  }
  void operator()(std::vector<bool> &Items) { transferAs<char>(Items); }
  template <typename T, typename Less> void operator()(std::set<T, Less> &Items) {
    transferAs<T>(Items);
  }
  template <typename K, typename T, typename Less> void operator()(std::map<K, T, Less> &Items) {
    transferAs<std::pair<K, T>>(Items);
  }

  template <typename Container> void transferSize(Container &Items) {
    size_t Size = Items.size();
    (*this)(Size);
    Items.resize(Size);
  }
  /// For a container whose items cannot be changed in place.
  template <typename Item, typename Container> void transferAs(Container &Items) {
    std::vector<Item> List(Items.begin(), Items.end());
    (*this)(List);
    Items = Container(List.begin(), List.end());
  }
};
template <typename Copier> Transfer(Copier) -> Transfer<Copier>;

template <typename T> std::string encode(T &Value) {
  std::string Bytes;
  Transfer{[&](const char *Data, size_t Size) { Bytes.append(Data, Size); }}(Value);
  return Bytes;
}

template <typename T> void decode(llvm::StringRef Bytes, T &Value) {
  Transfer{[&](char *Data, size_t Size) {
    llvm::StringRef Part = Bytes.take_front(Size);
    std::copy(Part.begin(), Part.end(), Data);
    Bytes = Bytes.substr(Size);
  }}(Value);
}

} // namespace

std::string encodeResult(FileResult Result) { return encode(Result); }

FileResult decodeResult(llvm::StringRef Bytes) {
  FileResult Result;
  decode(Bytes, Result);
  return Result;
}

std::string encodeLessons(Lessons &Learnt) { return encode(Learnt); }

void decodeLessons(llvm::StringRef Bytes, Lessons &Learnt) { decode(Bytes, Learnt); }

} // namespace dimcheck::tool
