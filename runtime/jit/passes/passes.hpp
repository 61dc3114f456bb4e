#pragma once

// Each pass stands in the file of its name.

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/ir/loops.hpp"
#include "runtime/jit/ir/reducer.hpp"

namespace heddle::runtime::jit {

/// Runs the passes below, in their order.
void optimise(Graph& graph);

/// phis.cpp: replaces each phi that merges one value.
void remove_redundant_phis(Graph& graph);

/// value_numbering.cpp: sends every node through the reducer again, now that the loops are known, and drops the blocks
/// that cannot run. The reducer keeps what it has learnt.
void number_values(Reducer& reducer);

/// dead_code.cpp
void remove_dead_code(Graph& graph);

/// escape_analysis.cpp: replaces objects that only loads, stores and states use with their fields. Returns whether it
/// found any. An object that such a one holds is left for the next round.
bool replace_local_objects(Graph& graph);

/// locks.cpp: drops the locking of objects that no other thread can reach.
void remove_local_locks(Graph& graph);

/// locks.cpp: keeps a lock that would be taken again as soon as it was released.
void merge_adjacent_locks(Graph& graph);

/// loop_invariants.cpp: moves to the preheader what is the same in every round, and keeps in a phi a field that each
/// round leaves for the next. The reducer must have numbered the graph.
void hoist_invariants(Reducer& reducer, Loop& loop);

/// range_checks.cpp: replaces checks of indices that follow the loop's counter with checks of its whole range before
/// the loop. The reducer must have numbered the graph.
void hoist_range_checks(Reducer& reducer, Loop& loop);

/// vectors.cpp: does a simple loop over arrays several elements at a time. Its checks must have been hoisted, and its
/// dead code removed.
void vectorise(Graph& graph, Loop& loop);

/// selects.cpp: replaces a branch that is hard to predict, and only chooses between values, with conditional moves.
void convert_branches_to_selects(Graph& graph);

/// fences.cpp: drops the fence of a volatile store if another follows in time, or if no other thread can have
/// seen the object yet.
void remove_needless_fences(Graph& graph);

/// fresh_objects.cpp: drops barriers, and stores of zero, for an object that has just been made.
void simplify_fresh_stores(Graph& graph);

/// polls.cpp: drops the entry check of code that calls nothing, and what only the passes over loops needed.
void remove_needless_polls(Graph& graph);

}  // namespace heddle::runtime::jit
