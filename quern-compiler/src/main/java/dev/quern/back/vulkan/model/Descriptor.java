package dev.quern.back.vulkan.model;

import java.util.ArrayList;
import java.util.List;

/** A binding in a descriptor set. */
public final class Descriptor {
    private final String name;
    private final List<Descriptor> followers = new ArrayList<>();
    private int set;
    private int binding;

    public Descriptor(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The descriptor's own, modifiable list of the {@link BufferPieces} after it. */
    public List<Descriptor> followers() {
        return followers;
    }

    public int set() {
        return set;
    }

    public int binding() {
        return binding;
    }

    public void place(int set, int binding) {
        this.set = set;
        this.binding = binding;
    }
}
