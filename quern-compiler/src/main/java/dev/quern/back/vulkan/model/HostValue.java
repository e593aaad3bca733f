package dev.quern.back.vulkan.model;

/** Bytes that the host sets for a launch, and that a shader reads as 32-bit words. */
public final class HostValue {
    /** What holds the bytes. */
    public enum Place {
        PUSH_CONSTANTS,
        UNIFORM_BUFFER,
        STORAGE_BUFFER
    }

    private final Descriptor descriptor;
    private int size;
    private int alignment = Integer.BYTES;
    private Place place = Place.PUSH_CONSTANTS;
    private int offset;

    /** Starts with no bytes. */
    public HostValue(String name) {
        descriptor = new Descriptor(name);
    }

    public HostValue(String name, int size, int alignment) {
        this(name);
        append(size, alignment);
    }

    /** Adds a member, and returns its offset from the first. */
    public int append(int memberSize, int memberAlignment) {
        int start = Math.ceilDiv(size, memberAlignment) * memberAlignment;
        size = start + memberSize;
        alignment = Math.max(alignment, memberAlignment);
        return start;
    }

    public int size() {
        return size;
    }

    public Place place() {
        return place;
    }

    /** The offset among the push constants; 0 in a buffer. */
    public int offset() {
        return offset;
    }

    /** The binding, if the bytes are in a buffer. */
    public Descriptor descriptor() {
        return descriptor;
    }

    /**
     * Allocates the bytes in the push constants, at or after {@code start}, and returns their end.
     */
    public int push(int start) {
        int step = Math.min(alignment, 16);
        offset = Math.ceilDiv(start, step) * step;
        return offset + Math.ceilDiv(size, Integer.BYTES) * Integer.BYTES;
    }

    public void moveTo(Place buffer) {
        place = buffer;
        offset = 0;
    }
}
