#ifndef DIMCHECK_CLANGD_COMPILECOMMANDS_H
#define DIMCHECK_CLANGD_COMPILECOMMANDS_H

#include "clang/Tooling/CompilationDatabase.h"
#include <memory>

namespace dimcheck::editor {

using Database = std::unique_ptr<clang::tooling::CompilationDatabase>;

/// A file that a database does not list, such as a header, borrows the command of a similar file.
/// \p Inferring does that by reading the command as clang's, which loses the values of nvcc's
/// options. The result lends nvcc commands unchanged from \p Listed, which \p Inferring must own.
Database lendNvccCommandsWhole(Database Inferring,
                               const clang::tooling::CompilationDatabase &Listed);

/// Makes \p Command one with which clang reads \p File as nvcc would. A command that involves
/// neither nvcc nor CUDA is left alone.
void adaptCommand(clang::tooling::CompileCommand &Command, llvm::StringRef File);

} // namespace dimcheck::editor

#endif
