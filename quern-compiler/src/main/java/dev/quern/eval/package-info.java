/**
 * The meaning of the IR, as Java code.
 *
 * <p>{@link dev.quern.eval.Arithmetic} computes one scalar operation on raw bits. The constant
 * folder and the interpreter both use it, so they cannot disagree.
 *
 * <p>{@link dev.quern.eval.RegisterCode} is a function, with all that it calls, decoded into steps
 * over numbered scalar registers. An {@link dev.quern.eval.Interpreter} runs one work-item through
 * it, and stops wherever other work-items are involved, so that the {@code debug} device can
 * schedule a whole group. Every access goes through {@link dev.quern.eval.InterpreterMemory}, which
 * checks it. {@link dev.quern.eval.Evaluator} uses the same parts to fold a call on constants.
 *
 * <p>Given a {@link dev.quern.eval.Monitor}, an interpreter also runs a {@link
 * dev.quern.eval.Shadow}, which follows undefined bits and reports each access before it happens.
 */
@NullMarked
package dev.quern.eval;

import org.jspecify.annotations.NullMarked;
