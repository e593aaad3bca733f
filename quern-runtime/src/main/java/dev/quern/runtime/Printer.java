package dev.quern.runtime;

import org.jspecify.annotations.Nullable;

import java.io.Flushable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.Consumer;

/** Writes the text of a device's launches, one launch at a time. */
final class Printer implements Consumer<String> {
    private volatile @Nullable Appendable chosen;

    /** Null stands for whatever {@code System.out} is at the time. */
    void sendTo(@Nullable Appendable output) {
        chosen = output;
    }

    @Override
    public synchronized void accept(String text) {
        Appendable output = Objects.requireNonNullElse(chosen, System.out);
        try {
            output.append(text);
            if (output instanceof Flushable flushable) flushable.flush();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write printf output", e);
        }
    }
}
