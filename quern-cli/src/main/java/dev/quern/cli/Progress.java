package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/**
 * A line on a terminal that says what a long command is doing, and for how long it has run. It
 * appears after a second, so quick commands never show it, and it gives way to any other output.
 */
final class Progress {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration INTERVAL = Duration.ofMillis(200);
    private static final String ERASE = "\r\033[K";

    private final OutputStream screen;
    private volatile String activity = "working";
    private boolean shown;
    private boolean midLine;
    private boolean ended;

    Progress(OutputStream screen) {
        this.screen = screen;
    }

    /** Says what is being done now, in a few words. */
    void set(String now) {
        activity = now;
    }

    void start() {
        Thread.ofPlatform().daemon().name("quern-progress").start(this::tick);
    }

    private void tick() {
        long start = System.nanoTime();
        try {
            Thread.sleep(PATIENCE);
            while (draw(Duration.ofNanos(System.nanoTime() - start))) Thread.sleep(INTERVAL);
        } catch (IOException | InterruptedException _) {
            // The command goes on without the line.
        }
    }

    /** Updates the line, and says whether the command is still running. */
    synchronized boolean draw(Duration elapsed) throws IOException {
        if (ended || midLine) return !ended;
        String line = "quern: " + activity + " (" + elapsed.toSeconds() + " s)";
        screen.write((ERASE + line).getBytes(UTF_8));
        shown = true;
        return true;
    }

    synchronized void end() {
        ended = true;
        try {
            erase();
        } catch (IOException _) {
            // The screen has gone, and the line with it.
        }
    }

    private void erase() throws IOException {
        if (shown) screen.write(ERASE.getBytes(UTF_8));
        shown = false;
    }

    private synchronized void pass(OutputStream to, byte[] bytes, int offset, int length)
            throws IOException {
        if (length == 0) return;
        erase();
        to.write(bytes, offset, length);
        midLine = bytes[offset + length - 1] != '\n';
    }

    /** Wraps an unbuffered stream that may lead to the same terminal. */
    OutputStream share(OutputStream other) {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                pass(other, bytes, offset, length);
            }
        };
    }
}
