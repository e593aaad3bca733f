package dev.quern.back.vulkan.model;

import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/**
 * A run of bytes that a shader reaches as an array. A buffer has an array for each type that it is
 * viewed as. Other memory cannot be viewed twice, so it has one element type.
 */
public final class ShaderMemory {
    /** Where the bytes are. */
    public enum Kind {
        STORAGE_BUFFER,
        UNIFORM_BUFFER,
        /** Reached by device addresses, in place of indices. */
        ADDRESSED,
        WORKGROUP,
        /** A work-item's own, at module scope. */
        PRIVATE,
        /** A work-item's own, within one function. */
        FUNCTION
    }

    /** What decides how the memory is declared. */
    public enum Trait {
        /** The launch may change the bytes, if only through another argument. */
        WRITTEN,
        /** Work-items see one another's writes during the launch. */
        COHERENT,
        /** It is local memory that may be read where nothing has been written. */
        READ_UNSET,
        /** No other argument is the same buffer. */
        UNSHARED,
        /** Local memory has one element for each work-item of the group. */
        PER_WORK_ITEM
    }

    private final Kind kind;
    private final Descriptor descriptor;
    private final long size;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final Set<Type> views = new HashSet<>();
    private Type element = Type.I32;
    private byte @Nullable [] data;
    private int lengthId = -1;
    private int granule = Integer.BYTES;

    /** Makes memory of {@code size} bytes, which is 0 if the host decides. */
    public ShaderMemory(Kind kind, String name, long size) {
        this.kind = kind;
        this.size = size;
        descriptor = new Descriptor(name);
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return descriptor.name();
    }

    public long size() {
        return size;
    }

    /** The binding, if this is a buffer. */
    public Descriptor descriptor() {
        return descriptor;
    }

    public boolean isPrivate() {
        return kind == Kind.PRIVATE || kind == Kind.FUNCTION;
    }

    public boolean hasOneElementType() {
        return isPrivate() || kind == Kind.WORKGROUP;
    }

    /** The memory's own, modifiable set of traits. */
    public Set<Trait> traits() {
        return traits;
    }

    /** The memory's own, modifiable set of the types that it is accessed as. */
    public Set<Type> views() {
        return views;
    }

    public Type element() {
        return element;
    }

    /** Sets the element type, and the bytes that the host counts in if it sets the size. */
    public void setElement(Type element, int granule) {
        this.element = element;
        this.granule = granule;
    }

    public int granule() {
        return granule;
    }

    /** The number of elements, if the size is known. */
    public long length() {
        return Math.max(1, Math.ceilDiv(size, Lanes.bytes(element)));
    }

    /** The specialization constant that holds the size in granules, or -1. */
    public int lengthId() {
        return lengthId;
    }

    public void setLengthId(int lengthId) {
        this.lengthId = lengthId;
    }

    /** The initial bytes, or null if they are undefined or the host's. */
    public byte @Nullable [] data() {
        return data;
    }

    public void setData(byte[] data) {
        this.data = data;
    }
}
