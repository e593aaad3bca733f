package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A value that belongs to one function and knows its users. */
public abstract sealed class Local implements Value permits Param, Inst {
    private final int id;
    private final Type type;
    private final List<Inst> users = new ArrayList<>(2);
    private @Nullable String name;

    Local(int id, Type type) {
        this.id = id;
        this.type = type;
    }

    /** A number below {@link Function#valueLimit()}, unique in the function. */
    public final int id() {
        return id;
    }

    @Override
    public final Type type() {
        return type;
    }

    /** The name in the source or the IR text, if any. It need not be unique. */
    public final @Nullable String name() {
        return name;
    }

    public final void setName(@Nullable String name) {
        this.name = name;
    }

    /** The instructions that use this value, once per operand. Copy it before editing them. */
    public final List<Inst> users() {
        return Collections.unmodifiableList(users);
    }

    public final int useCount() {
        return users.size();
    }

    public final void replaceUsesWith(Value replacement) {
        if (replacement == this) return;
        while (!users.isEmpty()) users.getLast().replaceOperand(this, replacement);
    }

    /** Records a use and returns its index in the use list, which makes removal constant-time. */
    final int addUser(Inst user) {
        users.add(user);
        return users.size() - 1;
    }

    final void removeUser(int place) {
        Inst moved = users.removeLast();
        if (place == users.size()) return;
        users.set(place, moved);
        moved.useMoved(this, users.size(), place);
    }

    /** The id, so that hashed collections of values have the same order in every run. */
    @Override
    public final int hashCode() {
        return id;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other;
    }
}
