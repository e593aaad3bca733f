package dev.quern.front.c.tree;

import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A checked statement. Conditions have the type {@code bool}. */
public sealed interface Stmt {
    Stmt NOTHING = new Sequence(List.of());

    record Sequence(List<Stmt> items) implements Stmt {}

    record Evaluate(Expr expression) implements Stmt {}

    /** Gives a private variable its initial value. */
    record Initialize(Variable variable, Initializer initializer) implements Stmt {}

    /** Sets every byte of a place to a {@code char}. */
    record Fill(Place target, Expr value) implements Stmt {}

    record Arm(Expr condition, Stmt body) {}

    record If(List<Arm> arms, Stmt otherwise) implements Stmt {}

    /** What the source asks about unrolling a loop. */
    enum Unrolling {
        UNSPECIFIED,
        WANTED,
        FORBIDDEN
    }

    /** A loop; {@code next} and {@code exit} are where {@code continue} and {@code break} go. */
    record Loop(
            Expr condition,
            Stmt body,
            Stmt step,
            boolean testsFirst,
            Unrolling unrolling,
            Label next,
            Label exit,
            Span span)
            implements Stmt {}

    /** The values from {@code first} to {@code last} go to the target. */
    record Case(long first, long last, Label target) {}

    /** A switch; {@code otherwise} is the exit if there is no default. */
    record Switch(Expr value, List<Case> cases, Label otherwise, Stmt body, Label exit, Span span)
            implements Stmt {}

    /** The position of a label. */
    record Mark(Label label) implements Stmt {}

    record Jump(Label target, Span span) implements Stmt {}

    /** {@code __builtin_unreachable}. It only silences a warning, and is never trusted. */
    record Unreachable() implements Stmt {}

    /** Ends the work-item, as a fault on a device that can report one. */
    record Trap(Span span) implements Stmt {}

    record Return(@Nullable Expr value, Span span) implements Stmt {}
}
