/**
 * Warnings that depend on the paths through a function: a variable that is read before it is set,
 * and an end that is reached with no result. They come from the typed tree, since functions that no
 * kernel calls never become IR.
 */
@NullMarked
package dev.quern.front.c.flow;

import org.jspecify.annotations.NullMarked;
