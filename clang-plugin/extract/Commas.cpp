#include "extract/Commas.h"
#include "extract/Syntax.h"
#include "model/Print.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dimcheck {

static const BinaryOperator *asComma(const Expr *E) {
  const auto *Operator = dyn_cast<BinaryOperator>(E);
  return Operator && Operator->isCommaOp() ? Operator : nullptr;
}

SmallVector<const Expr *, 3> commaOperands(const BinaryOperator *Comma) {
  SmallVector<const Expr *, 3> Operands;
  const Expr *Rest = Comma;
  for (; (Comma = asComma(Rest->IgnoreParenImpCasts())); Rest = Comma->getLHS())
    Operands.push_back(Comma->getRHS());
  Operands.push_back(Rest);
  std::reverse(Operands.begin(), Operands.end());
  return Operands;
}

/// Whether \p E is a number that is there for its value. A status or a count of printed
/// characters is not, nor is an assignment.
static bool isSize(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  QualType Type = E->getType();
  if (E->containsErrors() || Type.isNull() || !Type->isRealType() || Type->isBooleanType())
    return false;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return !Binary->isAssignmentOp();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return !Unary->isIncrementDecrementOp();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return !Type->isEnumeralType() &&
           !(Call->getDirectCallee() && Call->getDirectCallee()->isVariadic());
  return true;
}

bool dropsSize(const BinaryOperator *Comma) { return llvm::all_of(commaOperands(Comma), isSize); }

std::string CommaFinder::describe(const Expr *Operand) const {
  std::optional<Integer> Constant = constantValue(Operand, Context);
  return Constant ? toString(*Constant) : textOf(Operand, Context);
}

CommaSize &CommaFinder::add(const BinaryOperator *Comma, ArrayRef<const Expr *> Operands) {
  CommaSize &Entry = Found[encode(Comma->getOperatorLoc())];
  if (!Entry.Operator) {
    Entry.Operator = encode(Comma->getOperatorLoc());
    Entry.Begin = encode(Operands.front()->getBeginLoc());
    for (const Expr *Operand : Operands)
      Entry.Operands.push_back(describe(Operand));
  }
  return Entry;
}

static Edit insertion(SourceLocation Loc, std::string Text, const SourceManager &SM) {
  if (SM.getFileOffset(Loc) > 0 && isAsciiIdentifierContinue(SM.getCharacterData(Loc)[-1]))
    Text.insert(0, " ");
  return {encode(Loc), encode(Loc), std::move(Text)};
}

SmallVector<Edit, 2> CommaFinder::enclose(SourceRange Operands) const {
  const SourceManager &SM = Context.getSourceManager();
  CharSourceRange Range =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Operands), SM, Context.getLangOpts());
  if (Range.isInvalid())
    return {};
  return {insertion(Range.getBegin(), "dim3(", SM),
          {encode(Range.getEnd()), encode(Range.getEnd()), ")"}};
}

SmallVector<Edit, 2> CommaFinder::fix(const ParenExpr *Parentheses, Repair How) const {
  const SourceManager &SM = Context.getSourceManager();
  SourceLocation Open = Parentheses->getLParen();
  SourceLocation Close = Parentheses->getRParen();
  if (How == Repair::DropParentheses && Open.isFileID() && Close.isFileID())
    return {{encode(Open), encode(Open.getLocWithOffset(1)), ""},
            {encode(Close), encode(Close.getLocWithOffset(1)), ""}};

  // A macro that is nothing but the parentheses may have other uses, so it is left as it is.
  while (Open.isMacroID()) {
    SourceLocation Use;
    bool Whole = !SM.isMacroArgExpansion(Open) && SM.isAtStartOfImmediateMacroExpansion(Open, &Use);
    Open = Whole ? Use : SM.getImmediateSpellingLoc(Open);
  }
  if (SM.getFileEntryForID(SM.getFileID(Open)) == nullptr)
    return {};
  return {insertion(Open, *SM.getCharacterData(Open) == '(' ? "dim3" : "dim3 ", SM)};
}

void CommaFinder::search(const Expr *E, Repair How, ArrayRef<const Expr *> Arguments) {
  const Expr *Argument = E;
  const ParenExpr *Parentheses = nullptr;
  while (true) {
    E = E->IgnoreImplicit();
    if (const auto *Inner = dyn_cast<ParenExpr>(E)) {
      if (Parentheses && How == Repair::DropParentheses)
        How = Repair::NameType;
      Parentheses = Inner;
      E = Inner->getSubExpr();
    } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
      How = Repair::None;
      E = Cast->getSubExpr();
    } else {
      break;
    }
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      search(Arm, How == Repair::None ? How : Repair::NameType);
    return;
  }
  const BinaryOperator *Comma = asComma(E);
  if (!Comma || !dropsSize(Comma) || Found.count(encode(Comma->getOperatorLoc())))
    return;
  CommaSize &Entry = add(Comma, commaOperands(Comma));
  auto *Side = &Entry.Before;
  for (const Expr *Other : Arguments) {
    if (Other == Argument)
      Side = &Entry.After;
    else
      Side->push_back(describe(Other));
  }
  bool Nested = isa<ParenExpr>(Comma->getLHS()) && asComma(Comma->getLHS()->IgnoreParens());
  if (How != Repair::None && Entry.Operands.size() <= NumAxes && !Nested)
    Entry.Fix = Parentheses ? fix(Parentheses, How) : enclose(Comma->getSourceRange());
}

void CommaFinder::visitConstruction(const CXXConstructExpr *Construct) {
  SmallVector<const Expr *, 3> Arguments;
  for (const Expr *Argument : Construct->arguments())
    if (!Argument->isDefaultArgument())
      Arguments.push_back(Argument);
  bool Direct = Construct->getParenOrBraceRange().isValid() && !Construct->isListInitialization();
  Repair How = Direct ? Repair::DropParentheses : Repair::NameType;
  for (const Expr *Argument : Arguments)
    search(Argument, Arguments.size() == 1 ? How : Repair::None, Arguments);
}

/// `block = 16, 16;` assigns the first operand and discards the rest.
void CommaFinder::visitBareAssignment(const BinaryOperator *Comma) {
  SmallVector<const Expr *, 3> Operands = commaOperands(Comma);
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(Operands.front()->IgnoreImplicit());
  if (!Assignment || Assignment->getOperator() != OO_Equal || !isDim3(Assignment->getType()) ||
      Operands.size() > NumAxes)
    return;
  const auto *Conversion = dyn_cast<CXXConstructExpr>(Assignment->getArg(1)->IgnoreImplicit());
  if (!Conversion || Conversion->getParenOrBraceRange().isValid() || !Conversion->getNumArgs())
    return;
  Operands.front() = Conversion->getArg(0);
  Location Begin = encode(Operands.front()->getBeginLoc());
  if (!llvm::all_of(Operands, isSize) ||
      llvm::any_of(Found, [&](const auto &Entry) { return Entry.second.Begin == Begin; }))
    return;
  CommaSize &Entry = add(Comma, Operands);
  Entry.KeepsFirst = true;
  Entry.Fix = enclose({Operands.front()->getBeginLoc(), Operands.back()->getEndLoc()});
}

/// Whether \p Call forwards its arguments to dim3's constructor, as emplace_back does.
static bool constructsDim3(const CallExpr *Call) {
  StringRef Name = nameOf(Call->getDirectCallee());
  const CXXRecordDecl *Holder = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call); Member && Name.starts_with("emplace"))
    Holder = Member->getRecordDecl();
  else if (Name.starts_with("make_"))
    Holder = Call->getType()->getAsCXXRecordDecl();
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Holder);
  return Instance && Instance->getTemplateArgs()[0].getKind() == TemplateArgument::Type &&
         isDim3(Instance->getTemplateArgs()[0].getAsType());
}

void CommaFinder::visit(const Stmt *S) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    if (isDim3(Construct->getType()))
      visitConstruction(Construct);
  } else if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S)) {
    for (const Expr *Size : configurationOf(Launch).take_front(2))
      visitInitializer(Size);
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    if (Call->getNumArgs() == 1 && constructsDim3(Call))
      search(Call->getArg(0), Repair::DropParentheses);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    const auto *Member = dyn_cast<MemberExpr>(Binary->getLHS());
    if (Binary->isCommaOp())
      visitBareAssignment(Binary);
    else if (Binary->getOpcode() == BO_Assign && Member &&
             nameOf(dyn_cast<RecordDecl>(Member->getMemberDecl()->getDeclContext())) == "dim3")
      search(Binary->getRHS(), Repair::None);
  }
}

void CommaFinder::visitInitializer(const Expr *Init) { search(Init, Repair::NameType); }

void CommaFinder::addIndirect(const BinaryOperator *Comma) { add(Comma, commaOperands(Comma)); }

bool CommaFinder::isFixable(const BinaryOperator *Comma) const {
  const auto *Entry = Found.find(encode(Comma->getOperatorLoc()));
  return Entry != Found.end() && !Entry->second.Fix.empty();
}

bool CommaFinder::keepsFirst(const BinaryOperator *Comma) const {
  const auto *Entry = Found.find(encode(Comma->getOperatorLoc()));
  return Entry != Found.end() && Entry->second.KeepsFirst;
}

std::vector<CommaSize> CommaFinder::results() const {
  std::vector<CommaSize> Results;
  for (const auto &Entry : Found)
    Results.push_back(Entry.second);
  return Results;
}

} // namespace dimcheck
