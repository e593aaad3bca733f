package dev.quern.back.vulkan.model;

/** A binding in a descriptor set. */
public final class Descriptor {
    private final String name;
    private int set;
    private int binding;

    public Descriptor(String name) {
        this.name = name;
    }

    public String name() {
        return name;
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
