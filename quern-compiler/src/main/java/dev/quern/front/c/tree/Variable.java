package dev.quern.front.c.tree;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.QualType;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

/** A variable, a parameter, or the unnamed object of a string or compound literal. */
public final class Variable implements Symbol {
    private final String name;
    private final Span span;
    private QualType type;
    private int alignment;
    private boolean defined;
    private boolean mayChange;
    private boolean needsMemory;
    private @Nullable Expr knownValue;
    private @Nullable StaticData data;

    /** A variable whose type has an address space. */
    public Variable(String name, QualType type, Span span) {
        this.name = name;
        this.type = type;
        this.span = span;
    }

    public String name() {
        return name;
    }

    @Override
    public Span span() {
        return span;
    }

    public QualType type() {
        return type;
    }

    /** Gives an array of unknown length its full type. */
    public void complete(CType full) {
        type = type.withType(full);
    }

    public AddressSpace space() {
        return type.spaceOrPrivate();
    }

    /** The size in bytes, which counts any elements given to a flexible array. */
    public long size(DataModel model) {
        return Math.max(model.sizeOf(type.type()), data == null ? 0 : data.bytes().length);
    }

    public int alignment(DataModel model) {
        return Math.max(alignment, model.alignOf(type));
    }

    public void alignTo(int bytes) {
        alignment = Math.max(alignment, bytes);
    }

    public boolean isReadOnly() {
        return type.isConst() || space() == AddressSpace.CONSTANT;
    }

    /** Whether there is more than an {@code extern} declaration. */
    public boolean isDefined() {
        return defined;
    }

    public void markDefined() {
        defined = true;
    }

    /** Whether the program assigns to the variable or takes its address. */
    public boolean mayChange() {
        return mayChange || type.isVolatile();
    }

    public void markMayChange() {
        mayChange = true;
    }

    /** Whether this private variable needs an alloca. If not, its uses are its initial value. */
    public boolean needsMemory() {
        return needsMemory || mayChange() || type.type().isAggregate();
    }

    /** Notes that a use may be reached without passing the initialiser. */
    public void markNeedsMemory() {
        needsMemory = true;
    }

    /** The constant that stands for each read of the variable, if there is one. */
    public @Nullable Expr knownValue() {
        return knownValue;
    }

    public void setKnownValue(Expr value) {
        knownValue = value;
    }

    /** The initial bytes, if the initialiser is constant. Private scalars have none. */
    public @Nullable StaticData data() {
        return data;
    }

    public void setData(StaticData data) {
        this.data = data;
    }
}
