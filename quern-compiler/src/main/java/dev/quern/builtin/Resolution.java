package dev.quern.builtin;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * The outcome of choosing an overload for a call.
 *
 * @param match the best overload, or null if none fits or several fit equally well
 * @param candidates with no match, the overloads that tie, or else all of them, nearest first
 */
public record Resolution<C>(@Nullable C match, List<C> candidates, boolean ambiguous) {}
