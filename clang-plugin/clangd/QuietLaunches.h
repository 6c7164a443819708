#ifndef DIMCHECK_CLANGD_QUIETLAUNCHES_H
#define DIMCHECK_CLANGD_QUIETLAUNCHES_H

#include "analysis/rules/Judge.h"

namespace dimcheck::editor {

/// The verdict on each launch of \p Model. An edit leaves most launches as they were, so one that
/// this process has already seen without a finding is not judged again, and gets an empty verdict.
std::vector<Verdict> judgeChangedLaunches(const FileModel &Model, Judge &Judgement);

} // namespace dimcheck::editor

#endif
