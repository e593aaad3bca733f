package dev.quern.driver.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * A timeline in Chrome's JSON format, which several processes may write at once.
 *
 * <p>No process can count on a chance to end the file, so it is whole JSON after each event. A
 * process takes a chunk of spaces before the closing brackets, and writes its events over those.
 * The kernel cuts a dying process's write short only between pages, so an event keeps to one.
 */
public final class TraceFile {
    private static final int PAGE = 4096;
    private static final int CHUNK = 16 * PAGE;
    private static final String HEAD = "{\"traceEvents\":[\n";
    private static final String TAIL = "\n]}\n";

    /** A name is cut to this, so that its event fits a page whatever its characters. */
    private static final int LONGEST_NAME = 600;

    /** Slices of one title. Those that overlap take lanes, each of which viewers call a thread. */
    public static final class Track {
        private final String title;
        private final List<Lane> lanes = new ArrayList<>();

        public Track(String title) {
            this.title = title;
        }
    }

    private static final class Lane {
        final int id;
        long busyUntil;

        Lane(int id) {
            this.id = id;
        }
    }

    private final FileChannel file;
    private final long process = ProcessHandle.current().pid();

    // This object guards the rest, and its tracks.
    private int lanes;
    private long position;
    private long limit;

    /** Adds this process, under a name, to a file that is empty or that others have begun. */
    public TraceFile(Path path, String name) throws IOException {
        file = FileChannel.open(path, CREATE, READ, WRITE);
        String event = naming("process_name", 0, name);
        if (!takeChunk(event)) add(event);
    }

    /**
     * Adds a slice between two times of {@link System#nanoTime}, which all processes share.
     *
     * @param details names and values in turn
     */
    public synchronized void slice(
            Track track, String category, String name, long start, long end, Object... details)
            throws IOException {
        Lane lane = freeLane(track, start);
        lane.busyUntil = end;
        StringBuilder event = begin("X", lane.id, name);
        quote(event.append(",\"cat\":"), category);
        micros(event.append(",\"ts\":"), start);
        micros(event.append(",\"dur\":"), end - start);
        event.append(",\"args\":{");
        for (int i = 0; i < details.length; i += 2) {
            quote(event.append(i == 0 ? "" : ","), details[i].toString()).append(':');
            if (details[i + 1] instanceof String text) quote(event, text);
            else event.append(details[i + 1]);
        }
        add(event.append("}}").toString());
    }

    private Lane freeLane(Track track, long start) throws IOException {
        for (Lane lane : track.lanes) {
            if (lane.busyUntil <= start) return lane;
        }
        var lane = new Lane(++lanes);
        track.lanes.add(lane);
        int number = track.lanes.size();
        add(
                naming(
                        "thread_name",
                        lane.id,
                        number == 1 ? track.title : track.title + ", lane " + number));
        return lane;
    }

    private String naming(String kind, int lane, String name) {
        return quote(begin("M", lane, kind).append(",\"args\":{\"name\":"), name) + "}}";
    }

    private StringBuilder begin(String phase, int lane, String name) {
        var event = new StringBuilder(200).append("{\"ph\":\"").append(phase);
        event.append("\",\"pid\":").append(process).append(",\"tid\":").append(lane);
        return quote(event.append(",\"name\":"), name);
    }

    private static StringBuilder quote(StringBuilder to, String text) {
        to.append('"');
        for (int i = 0; i < Math.min(text.length(), LONGEST_NAME); i++) {
            char c = text.charAt(i);
            if (c < ' ') to.append("\\u").append(HexFormat.of().toHexDigits(c));
            else if (c == '"' || c == '\\') to.append('\\').append(c);
            else to.append(c);
        }
        return to.append('"');
    }

    private static void micros(StringBuilder to, long nanos) {
        to.append(nanos / 1000).append('.').append(nanos / 100 % 10);
        to.append(nanos / 10 % 10).append(nanos % 10);
    }

    private void add(String event) throws IOException {
        byte[] bytes = (",\n" + event).getBytes(UTF_8);
        if (position % PAGE + bytes.length > PAGE) position = Math.ceilDiv(position, PAGE) * PAGE;
        if (position + bytes.length > limit && takeChunk(event)) return;
        write(position, bytes);
        position += bytes.length;
    }

    /** Tells whether the chunk is the file's first, which then starts with the event. */
    private boolean takeChunk(String event) throws IOException {
        try (FileLock _ = file.lock()) {
            long start = file.size() / CHUNK * CHUNK;
            position = start;
            limit = start + CHUNK - TAIL.length();
            if (start == 0) {
                byte[] head = (HEAD + event).getBytes(UTF_8);
                write(
                        0,
                        (HEAD + event + " ".repeat((int) limit - head.length) + TAIL)
                                .getBytes(UTF_8));
                position = head.length;
                return true;
            }
            // The chunk counts only once it has its tail, so a full disk leaves the old one.
            write(start, " ".repeat(CHUNK - 1).getBytes(UTF_8));
            write(start - TAIL.length(), " ".repeat(TAIL.length()).getBytes(UTF_8));
            write(limit, TAIL.getBytes(UTF_8));
            return false;
        }
    }

    private void write(long at, byte[] bytes) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        while (rest.hasRemaining()) file.write(rest, at + rest.position());
    }
}
