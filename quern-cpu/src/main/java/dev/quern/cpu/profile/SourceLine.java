package dev.quern.cpu.profile;

import org.jspecify.annotations.Nullable;

/** A line of a file, counted from 1. */
public record SourceLine(String file, int line) {
    /** The line that a row of a line table stands for, if any. Its file is named for that line. */
    static @Nullable SourceLine ofRow(String file, int line) {
        if (line == 0 || file.endsWith(":0")) return null;
        int colon = file.lastIndexOf(':');
        return new SourceLine(
                file.substring(0, colon), Integer.parseInt(file.substring(colon + 1)));
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
