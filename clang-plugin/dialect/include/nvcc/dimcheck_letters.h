// Clang reads headers that nvcc does not, such as cuda.h, and `-DN=4` would break them. This hides
// the macros of one letter, until DIMCHECK_RESTORE_LETTERS.
#pragma clang system_header

#define DIMCHECK_PRAGMA(text) _Pragma(#text)
#define DIMCHECK_LETTERS(_) \
  _("A") _("B") _("C") _("D") _("E") _("F") _("G") _("H") _("I") _("J") _("K") _("L") _("M") \
  _("N") _("O") _("P") _("Q") _("R") _("S") _("T") _("U") _("V") _("W") _("X") _("Y") _("Z")
#define DIMCHECK_PUSH(name) DIMCHECK_PRAGMA(push_macro(name))
#define DIMCHECK_POP(name) DIMCHECK_PRAGMA(pop_macro(name))
#define DIMCHECK_RESTORE_LETTERS DIMCHECK_LETTERS(DIMCHECK_POP)

DIMCHECK_LETTERS(DIMCHECK_PUSH)
#undef A
#undef B
#undef C
#undef D
#undef E
#undef F
#undef G
#undef H
#undef I
#undef J
#undef K
#undef L
#undef M
#undef N
#undef O
#undef P
#undef Q
#undef R
#undef S
#undef T
#undef U
#undef V
#undef W
#undef X
#undef Y
#undef Z
