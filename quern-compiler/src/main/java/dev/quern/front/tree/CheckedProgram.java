package dev.quern.front.tree;

import java.util.List;

/** The functions that a program declares, in order. Variables are reached through their uses. */
public record CheckedProgram(List<FunctionSymbol> functions) {}
