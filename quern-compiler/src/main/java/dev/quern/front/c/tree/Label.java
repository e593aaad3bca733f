package dev.quern.front.c.tree;

/** A point in a function that control can jump to. It is equal only to itself. */
public final class Label {
    private final String name;

    public Label(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }
}
