package dev.quern.runtime;

/** A place in a kernel's source. Lines and columns count from 1. */
public record Location(String file, int line, int column) {
    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
