package dev.quern.front.c.tree;

import java.util.List;

/**
 * The functions that a program declares, in order. Variables are reached through their uses.
 *
 * @param sharedVariables those that other sources may name too: at program scope, and not static
 * @param fencesFloats whether a float passes through an optimisation barrier, such as an empty
 *     {@code asm}
 */
public record CheckedProgram(
        List<FunctionSymbol> functions, List<Variable> sharedVariables, boolean fencesFloats) {}
