package dev.quern.builtin;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** The type of a parameter or result in a row, written in terms of the row's type variables. */
public final class Slot {
    /** A member of the row's type set. */
    public static final Slot T = new Slot(Kind.FIRST);

    /** A member of the row's second set, given by {@link Row#and}. */
    public static final Slot U = new Slot(Kind.SECOND);

    /** One lane of {@code T}. */
    public static final Slot S = T.widened(1);

    /** {@code size_t}. */
    public static final Slot SIZE = new Slot(Kind.SIZE);

    public static final Slot VOID = type(SpecialType.VOID);
    public static final Slot BOOL = type(ScalarType.BOOL);
    public static final Slot INT = type(ScalarType.INT);
    public static final Slot UINT = type(ScalarType.UINT);
    public static final Slot FLOAT = type(ScalarType.FLOAT);

    private enum Kind {
        FIXED,
        FIRST,
        SECOND,
        SIZE,
        SIGNED,
        UNSIGNED,
        WIDENED,
        AS_WIDE_AS,
        ATOMIC,
        POINTER
    }

    private final Kind kind;
    private @Nullable CType fixed;
    private @Nullable Slot inner;
    private @Nullable Slot model;
    private @Nullable AddressSpace space;
    private int lanes;
    private int qualifiers;

    private Slot(Kind kind) {
        this.kind = kind;
    }

    /** The same type in every overload. */
    public static Slot type(CType type) {
        var slot = new Slot(Kind.FIXED);
        slot.fixed = type;
        return slot;
    }

    /** As many lanes of a scalar as {@code T} has. */
    public static Slot lanesOf(ScalarType scalar) {
        return type(scalar).asWideAs(T);
    }

    /** A pointer into each of the row's address spaces, given by {@link Row#in}. */
    public static Slot pointer(Slot target) {
        return target.wrap(Kind.POINTER);
    }

    public static Slot constPointer(Slot target) {
        Slot slot = pointer(target);
        slot.qualifiers = QualType.CONST;
        return slot;
    }

    public static Slot volatilePointer(Slot target) {
        Slot slot = pointer(target);
        slot.qualifiers = QualType.VOLATILE;
        return slot;
    }

    /** This pointer in one address space, whatever the row's are. */
    public Slot in(AddressSpace only) {
        Slot slot = pointer(Objects.requireNonNull(inner));
        slot.qualifiers = qualifiers;
        slot.space = only;
        return slot;
    }

    /** The signed integer type of the same size and width. */
    public Slot signed() {
        return wrap(Kind.SIGNED);
    }

    /** The unsigned integer type of the same size and width. */
    public Slot unsigned() {
        return wrap(Kind.UNSIGNED);
    }

    /** The same scalar in a number of lanes. */
    public Slot widened(int count) {
        Slot slot = wrap(Kind.WIDENED);
        slot.lanes = count;
        return slot;
    }

    /** The same scalar in as many lanes as another slot has. */
    public Slot asWideAs(Slot other) {
        Slot slot = wrap(Kind.AS_WIDE_AS);
        slot.model = other;
        return slot;
    }

    public Slot atomic() {
        return wrap(Kind.ATOMIC);
    }

    private Slot wrap(Kind outer) {
        var slot = new Slot(outer);
        slot.inner = this;
        return slot;
    }

    CType resolve(Binding binding) {
        return switch (kind) {
            case FIXED -> Objects.requireNonNull(fixed);
            case FIRST -> binding.first();
            case SECOND -> binding.second();
            case SIZE -> binding.sizeType();
            case SIGNED -> scalar(binding).toSigned().withLanes(inner(binding).lanes());
            case UNSIGNED -> scalar(binding).toUnsigned().withLanes(inner(binding).lanes());
            case WIDENED -> scalar(binding).withLanes(lanes);
            case AS_WIDE_AS ->
                    scalar(binding)
                            .withLanes(Objects.requireNonNull(model).resolve(binding).lanes());
            case ATOMIC -> new AtomicType(scalar(binding));
            case POINTER ->
                    PointerType.to(
                            inner(binding), space != null ? space : binding.space(), qualifiers);
        };
    }

    private CType inner(Binding binding) {
        return Objects.requireNonNull(inner).resolve(binding);
    }

    private ScalarType scalar(Binding binding) {
        return Objects.requireNonNull(inner(binding).scalar(), "the slot needs a number");
    }
}
